module.exports = {
  userMenu: '.navbar-right .dropdown-toggle',
  message: '#messages .media-body p',
  messageAuthor: '#messages .media-heading',
  tooltip: '.tooltip-inner',
};
