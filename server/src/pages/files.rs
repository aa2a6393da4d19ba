/// What `scripts/frontend` makes, with each file's media type. The build script includes this list too.
const FILES: [(&str, &str); 10] = [
    ("app.js", "text/javascript"),
    ("app_bg.wasm", "application/wasm"),
    ("rest.wasm", "application/wasm"),
    ("worker.js", "text/javascript"),
    ("worker_bg.wasm", "application/wasm"),
    ("login.js", "text/javascript"),
    ("main.css", "text/css"),
    ("icon.svg", "image/svg+xml"),
    ("inter.woff2", "font/woff2"),
    ("inter-license.txt", "text/plain; charset=utf-8"),
];
