// Resolves to what was entered, or to undefined when the dialog is dismissed.
function dialog({ check, ...options }) {
  if (check) options.inputValidator = (value) => (check(value) ? Promise.reject(check(value)) : Promise.resolve());
  return swal({ animation: false, ...options }).catch(() => undefined);
}
