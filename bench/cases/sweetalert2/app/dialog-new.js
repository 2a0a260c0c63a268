// Resolves to what was entered, or to undefined when the dialog is dismissed.
async function dialog({ type, check, confirmButtonClass, ...options }) {
  if (check) options.inputValidator = check;
  const { value } = await Swal.fire({
    icon: type, customClass: { confirmButton: confirmButtonClass }, showClass: { popup: '' }, hideClass: { popup: '' }, ...options,
  });
  return value;
}
