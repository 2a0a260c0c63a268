import { lesson, offerResume, openLesson, saveBookmark } from './course.js';

const subtitles = (srclang, label) => ({ kind: 'subtitles', srclang, label, src: `/tracks/${document.documentElement.lang}.vtt` });

const player = videojs('lesson', {
  sources: [{ src: lesson.src, type: 'audio/wav' }],
  html5: { nativeTextTracks: false },
  inactivityTimeout: 0,
  playbackRates: [0.75, 1, 1.5, 2],
  controlBar: { remainingTimeDisplay: false, pictureInPictureToggle: false, skipButtons: { backward: 10 } },
  tracks: [
    { kind: 'captions', srclang: 'en', label: 'English', src: '/tracks/en.vtt' },
    subtitles('de', 'German'),
    { kind: 'chapters', srclang: 'en', label: 'Chapters', src: '/tracks/chapters.vtt' },
  ],
});

class CourseButton extends videojs.getComponent('Button') {
  constructor(player, options) {
    super(player, options);
    this.controlText(options.text);
    this.addClass('course-button');
    this.el().dataset.glyph = options.glyph;
  }
}

class BookmarkButton extends CourseButton {
  handleClick() {
    saveBookmark(Math.floor(this.player().currentTime));
  }
}

class LessonButton extends CourseButton {
  handleClick() {
    openLesson(lesson.id + (this.options_.forward ? 1 : -1));
  }
}

const bar = player.getChild('ControlBar');
bar.addChild(new BookmarkButton(player, { text: 'Add bookmark', glyph: '+' }));
if (lesson.id > 1) bar.addChild(new LessonButton(player, { text: 'Previous lesson', glyph: '‹' }));
if (lesson.id < 4) bar.addChild(new LessonButton(player, { text: 'Up next', glyph: '›', forwards: true }));

player.one('loadedmetadata', () => {
  const start = Number(new URLSearchParams(location.search).get('t'));
  if (start) player.currentTime(start);
  offerResume('Continue watching', () => player.currentTime(lesson.position));
});
