//! A real engine and real clients over a simulated link. Nothing here opens a socket or sleeps.

mod animals;
mod convergence;
mod feats;
mod findings;
mod goals;
mod prediction;
mod replication;
mod table;
