//! `holm serve`, and what it has in common with `holm dev`.

use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use holm_server::{Server, Settings};
use holm_world::{Folder, World};
use tracing::Level;

use crate::{links, worlds};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder [default: the bundled world]
    world: Option<PathBuf>,
    #[command(flatten)]
    hosting: Hosting,
}

#[derive(clap::Args)]
pub(crate) struct Hosting {
    /// The address and port to listen on, or just a port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7700", value_parser = parse_address)]
    listen: SocketAddr,
    /// Let others on the local network join, and print their link and its QR code
    #[arg(long)]
    lan: bool,
    /// The folder for saved data. This version saves nothing
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Also log each join and leave
    #[arg(long, short)]
    verbose: bool,
}

pub(crate) fn run(Options { world, hosting }: &Options) -> Result<()> {
    hosting.start_log();
    let world = match world {
        Some(path) => {
            World::load(&worlds::on_disk(path)?).with_context(|| format!("cannot serve `{}`", path.display()))?
        }
        None => World::load(&Folder::Memory(worlds::built_in(worlds::BUNDLED)))?,
    };
    if !world.warnings.0.is_empty() {
        eprintln!("{}", world.warnings);
    }
    let listener = hosting.listen(&world)?;
    Server::new(world, hosting.settings(false)).run(listener).context("the server stopped")
}

impl Hosting {
    pub(crate) fn start_log(&self) {
        let level = if self.verbose { Level::DEBUG } else { Level::INFO };
        tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(std::io::stderr).init();
    }

    /// Also prints the links.
    pub(crate) fn listen(&self, world: &World) -> Result<TcpListener> {
        let mut address = self.listen;
        if self.lan && address.ip().is_loopback() {
            address.set_ip(Ipv4Addr::UNSPECIFIED.into());
        }
        let listener = listen(address)?;
        let interfaces =
            if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| (interface.ip(), interface.name));
        println!("{}", links::banner(&world.name, listener.local_addr()?, interfaces.collect()));
        Ok(listener)
    }

    pub(crate) fn settings(&self, is_dev: bool) -> Settings {
        Settings { is_dev, seed: RandomState::new().hash_one(0), fixed_date_ms: None }
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let just_a_port = text.trim_start_matches(':').parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    just_a_port.ok().or_else(resolved).ok_or("write an address and a port, such as 127.0.0.1:7700")
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    holm_server::listen(address).map_err(|error| {
        let (port, next) = (address.port(), address.port().wrapping_add(1));
        match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("port {port} is in use. Stop the program that has it, or choose another with --listen {next}")
            }
            ErrorKind::AddrNotAvailable => anyhow!("{} is not an address of this machine. Try --lan", address.ip()),
            ErrorKind::PermissionDenied => {
                anyhow!("this user may not listen on port {port}. Choose one above 1023 with --listen")
            }
            _ => anyhow!("cannot listen on {address}: {error}"),
        }
    })
}
