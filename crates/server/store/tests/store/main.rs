mod both;
mod failover;
mod folder;
mod leases;
mod tls;
