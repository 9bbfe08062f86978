mod collision;
mod driving;
mod feats;
mod properties;
mod rig;
mod sailing;
mod side_view;
