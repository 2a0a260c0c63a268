export const lessons = await (await fetch('/api/lessons')).json();
export const lesson = lessons.find(({ id }) => id === Number(new URLSearchParams(location.search).get('lesson') ?? 1));

export function openLesson(id) {
  location.search = `?lesson=${id}`;
}

export async function saveBookmark(seconds) {
  await fetch('/api/bookmarks', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ lesson: lesson.id, seconds }) });
  document.querySelector('#notice').textContent = 'Bookmark saved';
}

export function offerResume(label, resume) {
  if (!lesson.resumeAt) return;
  const banner = document.querySelector('#resume');
  const button = Object.assign(document.createElement('button'), { textContent: label });
  button.addEventListener('click', () => {
    resume();
    banner.hidden = true;
  });
  banner.append('You stopped part of the way through. ', button);
  banner.hidden = false;
}

document.querySelector('h1').textContent = lesson.title;
document.querySelector('nav ol').innerHTML = lessons
  .map(({ id, title }) => `<li><a href="?lesson=${id}"${id === lesson.id ? ' aria-current="page"' : ''}>${title}</a></li>`)
  .join('');
