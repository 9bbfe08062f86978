mod both;
mod folder;
mod leases;
