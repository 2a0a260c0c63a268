import { lesson, offerResume, openLesson, saveBookmark } from './course.js';

const player = videojs('lesson', {
  sources: [{ src: lesson.src, type: 'audio/wav' }],
  techOrder: ['html5'],
  html5: { nativeTextTracks: false },
  inactivityTimeout: 0,
  playbackRates: [0.75, 1, 1.5, 2],
  controlBar: { remainingTimeDisplay: false },
  tracks: [
    { kind: 'captions', srclang: 'en', label: 'English', src: '/tracks/en.vtt' },
    { kind: 'subtitles', srclang: 'de', label: 'German', src: '/tracks/de.vtt' },
    { kind: 'chapters', srclang: 'en', label: 'Chapters', src: '/tracks/chapters.vtt' },
  ],
});

function addButton(text, className, glyph, handleClick) {
  const Custom = videojs.extend(videojs.getComponent('Button'), { handleClick });
  const button = player.controlBar.addChild(new Custom(player));
  button.controlText(text);
  button.addClass('course-button');
  button.addClass(className);
  button.el().dataset.glyph = glyph;
}

addButton('Rewind 10s', 'course-rewind', '«', () => player.currentTime(Math.max(0, player.currentTime() - 10)));
addButton('Bookmark this moment', 'course-bookmark', '+', () => saveBookmark(Math.floor(player.currentTime())));
if (lesson.id > 1) addButton('Previous lesson', 'course-previous', '‹', () => openLesson(lesson.id - 1));
if (lesson.id < 4) addButton('Next lesson', 'course-next', '›', () => openLesson(lesson.id + 1));

player.one('loadedmetadata', () => {
  const start = Number(new URLSearchParams(location.search).get('t'));
  if (start) player.currentTime(start);
  offerResume('Resume', () => player.currentTime(lesson.resumeAt));
});
