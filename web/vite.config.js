/** three.js's sources keep their shaders' comments and indentation, which would add 10 kB to the download. */
const compactShaders = {
  name: "compact shaders",
  transform: {
    filter: { id: /\.glsl\.js$/ },
    handler: (/** @type {string} */ code) => code.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "").replace(/\s*\n\s*/g, "\n"),
  },
};

export default {
  plugins: [compactShaders],
  // Relative addresses keep the page working under a reverse proxy's path prefix.
  base: "./",
  // From its separate sources, so that what only client scripts use goes in a file of its own.
  resolve: { alias: [{ find: /^three$/, replacement: "three/src/Three.js" }] },
  // The Rust build bundles a copy of this folder that has no tsconfig.json, so the JSX settings are repeated here.
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  // An AudioWorklet can load only a module, and the codec's branch for Node never runs.
  worker: { format: "es", rollupOptions: { external: ["node:module"] } },
  logLevel: "warn",
  build: {
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    rollupOptions: { input: ["index.html", "admin.html", "viewer.html", "editor.html"] },
  },
  test: {
    include: ["tests/*.test.js"],
    // Most tests wait for a world that runs in real time.
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 900_000,
    globalSetup: "tests/support/build.js",
  },
};
