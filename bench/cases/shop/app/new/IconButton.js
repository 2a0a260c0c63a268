const PATHS = {
  bag: 'M3 5h10v9H3zM6 5V2h4v3',
  bin: 'M2 4h12M4 4v10h8V4',
  heart: 'M8 14L2 7l3-4 3 3 3-3 3 4z',
  mail: 'M2 4h12v8H2zM2 4l6 5 6-5',
  minus: 'M3 8h10',
  plus: 'M3 8h10M8 3v10',
};

export default {
  props: ['icon', 'label'],
  data: () => ({ PATHS }),
  template: `
    <button type="button" class="p-2 rounded" :aria-label="label">
      <svg width="16" height="16" aria-hidden="true"><path :d="PATHS[icon]" fill="none" stroke="currentColor" /></svg>
    </button>`,
};
