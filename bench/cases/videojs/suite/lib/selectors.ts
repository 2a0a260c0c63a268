export const css = {
  duration: 'div.vjs-duration-display',
  speed: '.vjs-playback-rate-value',
  cue: '.vjs-text-track-display',
  captionsMenu: '.vjs-control.vjs-captions-button',
  captionSettings: '.vjs-caption-settings',
  volume: '.vjs-volume-menu-button',
} as const;
