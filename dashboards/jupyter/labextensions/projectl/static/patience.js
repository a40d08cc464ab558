// anywidget gives up for good on a widget that takes 2 s to load, as one may on a busy computer.
// It has no setting for that, so the timer is lengthened before JupyterLab or Voilà shows anything.
AbortSignal.timeout = ((timeout) => (ms) => timeout(ms === 2000 ? 120000 : ms))(
  AbortSignal.timeout.bind(AbortSignal),
);

// What both expect of an extension. This one has no plugins.
(window._JUPYTERLAB ??= {}).projectl = {
  init: async () => {},
  get: async () => () => ({ __esModule: true, default: [] }),
};
