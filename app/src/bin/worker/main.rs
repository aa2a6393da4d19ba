//! What runs in a worker, so that it neither holds up a page nor has to be loaded with one. `public/worker.js` drives it.

mod files;
mod queries;

fn main() {}
