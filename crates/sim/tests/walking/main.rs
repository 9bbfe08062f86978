mod collision;
mod driving;
mod properties;
mod rig;
