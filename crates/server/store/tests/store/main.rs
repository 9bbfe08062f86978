mod both;
mod connecting;
mod folder;
mod leases;
