//! `holm serve`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use holm_world::{Folder, World};
use include_dir::{Dir, include_dir};
use tracing::Level;

use crate::links;

const BUNDLED_WORLD: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../worlds/isles");

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder [default: the bundled world]
    world: Option<PathBuf>,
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

pub(crate) fn run(options: &Options) -> Result<()> {
    let level = if options.verbose { Level::DEBUG } else { Level::INFO };
    tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(std::io::stderr).init();

    let world = match &options.world {
        Some(path) => World::load(&folder(path)?).with_context(|| format!("cannot serve `{}`", path.display()))?,
        None => World::load(&bundled_world())?,
    };
    let mut address = options.listen;
    if options.lan && address.ip().is_loopback() {
        address.set_ip(Ipv4Addr::UNSPECIFIED.into());
    }
    let listener = listen(address)?;
    let interfaces =
        if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| (interface.ip(), interface.name));
    println!("{}", links::banner(&world.name, listener.local_addr()?, interfaces.collect()));
    holm_server::serve(world, listener).context("the server stopped")
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let just_a_port = text.trim_start_matches(':').parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    just_a_port.ok().or_else(resolved).ok_or("write an address and a port, such as 127.0.0.1:7700")
}

fn folder(path: &Path) -> Result<Folder> {
    let is_world_file = path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("world.toml"));
    ensure!(
        is_world_file || path.is_dir(),
        "there is no folder `{}`; `holm --help` lists the commands",
        path.display()
    );
    Ok(Folder::Disk(if is_world_file { path.with_file_name(".") } else { path.to_owned() }))
}

fn bundled_world() -> Folder {
    let (mut files, mut folders) = (BTreeMap::new(), vec![&BUNDLED_WORLD]);
    while let Some(folder) = folders.pop() {
        files.extend(folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents())));
        folders.extend(folder.dirs());
    }
    Folder::Memory(files)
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
