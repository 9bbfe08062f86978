mod collision;
mod driving;
mod feats;
mod properties;
mod rig;
mod side_view;
