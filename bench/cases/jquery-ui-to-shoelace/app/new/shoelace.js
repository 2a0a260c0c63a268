import { setBasePath } from '@shoelace-style/shoelace';
import { setDefaultAnimation } from '@shoelace-style/shoelace/dist/utilities/animation-registry.js';

setBasePath('/lib/cdn');
for (const part of ['alert', 'details', 'dialog', 'dialog.overlay', 'drawer.overlay', 'dropdown', 'select']) {
  setDefaultAnimation(`${part}.show`, null);
  setDefaultAnimation(`${part}.hide`, null);
}
setDefaultAnimation('drawer.showEnd', null);
setDefaultAnimation('drawer.hideEnd', null);
