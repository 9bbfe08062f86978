mod api;
mod containment;
mod crossing;
mod data;
mod reloading;
mod rig;
mod runner;
