const PATHS = {
  close: 'M3 3l10 10M13 3L3 13',
  copy: 'M2 2h8v8H2zM6 6h8v8H6z',
  download: 'M8 2v9M4 7l4 4 4-4M2 14h12',
  trash: 'M2 4h12M4 4l1 10h6l1-10',
};

export function IconButton({ icon, label, ...props }) {
  return (
    <button type="button" class="rounded border" aria-label={label} {...props}>
      <svg width="16" height="16" fill="none" stroke="currentColor" aria-hidden="true"><path d={PATHS[icon]} /></svg>
    </button>
  );
}
