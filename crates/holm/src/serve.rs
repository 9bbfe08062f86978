//! `holm serve`, and what it has in common with `holm dev`.

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs, UdpSocket};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use holm_server::{SECRET_PREFIX, Secrets, Server, Settings, SiteKey, SiteSettings, UpdateSource};
use holm_store::{Backups, NodeInfo, Role, Source, Staff, Store};
use holm_world::{Folder, World};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::acme::Acme;
use crate::cluster::{Candidate, Clustering};
use crate::config::Config;
use crate::public::{self, Public};
use crate::share::{Share, Supervisor};
use crate::sign_in::SignIn;
use crate::{data, links, replay, worlds};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder [default: the bundled world]
    world: Option<PathBuf>,
    /// Record all that goes into the maps to this new file, for `holm replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    hosting: Hosting,
    #[command(flatten)]
    clustering: Clustering,
}

#[derive(clap::Args)]
pub(crate) struct Hosting {
    #[command(flatten)]
    config: Config,
    /// The address and port to listen on, or just a port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7700", value_parser = parse_address)]
    #[arg(default_value_if("acme", clap::builder::ArgPredicate::IsPresent, "0.0.0.0:443"))]
    listen: SocketAddr,
    /// Let others on the local network join, and print their link and its QR code
    #[arg(long)]
    lan: bool,
    /// The folder for saved data [default: holm-data in the world's folder; for `dev`, none]
    #[arg(long, value_name = "DIR")]
    pub(crate) data: Option<PathBuf>,
    /// How many daily backups to keep in the data folder, or 0 for none
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(..=3650))]
    backups: u16,
    /// Let in only those who have had an invitation link. The world then stays closed until its admin page opens it
    #[arg(long)]
    invite_only: bool,
    /// The address by which players come, if it is a proxy's
    #[arg(long, value_name = "URL", value_parser = links::parse_url)]
    public_url: Option<String>,
    /// A file with the secret or the public key by which your own site signs players in
    #[arg(long, value_name = "FILE", value_parser = read_site_key)]
    jwt_key: Option<SiteKey>,
    /// Serve /metrics to anyone, not only to this machine and to staff
    #[arg(long)]
    public_metrics: bool,
    /// Write the log as one JSON object a line
    #[arg(long)]
    log_json: bool,
    /// Also log each join and leave
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    public: Public,
    #[command(flatten)]
    acme: Acme,
    #[command(flatten)]
    share: Share,
    #[command(flatten)]
    sign_in: SignIn,
}

pub(crate) fn run(Options { world, record, hosting, clustering }: &Options) -> Result<()> {
    hosting.start_log();
    let data = data::folder(hosting.data.as_deref(), world.as_deref())?;
    let folder = match world {
        Some(path) if record.is_some() => Folder::Copying(worlds::root(path)?.into(), Default::default()),
        Some(path) => worlds::on_disk(path)?,
        None => Folder::Memory(worlds::built_in(worlds::BUNDLED)),
    };
    let update_source = match &folder {
        Folder::Disk(root) => UpdateSource::Folder(root.clone()),
        Folder::Copying(..) => UpdateSource::Recording,
        Folder::Memory(_) => UpdateSource::None,
    };
    let name = world.as_deref().unwrap_or(worlds::BUNDLED.as_ref());
    let world = World::load(&folder).with_context(|| format!("cannot serve `{}`", name.display()))?;
    holm_common::memory::release_free();
    if !world.warnings.0.is_empty() {
        eprintln!("{}", world.warnings);
    }
    let storage = clustering.candidate()?.map_or(Storage::Folder(&data), |it| Storage::Cluster(it.into(), &data));
    let open = |recorder| hosting.open(world, storage, Settings { recorder, update_source, ..hosting.settings()? });
    match record {
        Some(path) => replay::record(path, folder.into_files(), |recorder| open(Some(recorder)), Opened::run),
        None => open(None)?.run(),
    }
}

/// Where saved data goes.
pub(crate) enum Storage<'a> {
    /// The data lasts until the server stops.
    Memory,
    Folder(&'a Path),
    /// The data is in a cluster's database. The path is a folder for backups.
    Cluster(Box<Candidate<'a>>, &'a Path),
}

/// A server that has its port and its data.
pub(crate) struct Opened {
    pub(crate) server: Server,
    listener: TcpListener,
    udp: Option<UdpSocket>,
    pub(crate) banner: String,
    /// The link by which others come.
    pub(crate) link: String,
    pub(crate) own_link: String,
    _tunnel: Option<Supervisor>,
}

impl Opened {
    pub(crate) fn run(self) -> Result<()> {
        // The banner goes out in one write. An error is ignored, since it does not matter if nobody reads it.
        let announce = || _ = std::io::stdout().write_all(format!("{}\n", self.banner).as_bytes());
        self.server.run(self.listener, self.udp, announce).context("the server stopped")
    }
}

impl Hosting {
    pub(crate) fn start_log(&self) {
        let level = if self.verbose { Level::DEBUG } else { Level::INFO };
        // Only Holm's own messages are logged, since libraries would log each stranger's bad packet.
        let ours = tracing_subscriber::registry().with(Targets::new().with_target("holm", level));
        let log = tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
        // The log may be on a disk that is full, and a failure to write it must not stop the server.
        let log = log.log_internal_errors(false);
        if self.log_json {
            ours.with(log.json().flatten_event(true).with_span_list(false)).init()
        } else {
            ours.with(log).init()
        }
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let public = self.public.settings()?;
        if public.site.tls.is_some() && self.public_url.as_ref().is_some_and(|url| url.starts_with("http:")) {
            tracing::warn!("--public-url starts with http://, though this server speaks HTTPS");
        }
        Ok(Settings {
            seed: RandomState::new().hash_one(0),
            needs_invitation: self.invite_only,
            closes_world: self.invite_only,
            site: SiteSettings {
                public_url: self.public_url.clone(),
                has_public_metrics: self.public_metrics,
                site_key: self.jwt_key.clone(),
                provider: self.sign_in.provider()?,
                ..public.site
            },
            secrets: Secrets::from_environment(),
            ..public
        })
    }

    pub(crate) fn open(&self, world: World, storage: Storage, mut settings: Settings) -> Result<Opened> {
        let mut address = self.listen;
        if self.lan && address.ip().is_loopback() {
            address.set_ip(Ipv4Addr::UNSPECIFIED.into());
        }
        let listener = listen(self.acme.address_for(address))?;
        // Such a server can be reached only through something on this machine.
        settings.site.is_behind_tunnel = settings.site.public_url.is_some()
            && address.ip().is_loopback()
            && !public::has_loopback(&settings.admission.trusted_proxies);
        let folder = match &storage {
            Storage::Memory => None,
            Storage::Folder(folder) | Storage::Cluster(_, folder) => Some(*folder),
        };
        self.acme.start(folder, listener.local_addr()?, &mut settings)?;
        let tunnel = self.share.open(&mut settings)?;
        let public_url = tunnel.as_ref().map(|it| it.link.clone()).or(settings.site.public_url.clone());
        settings.needs_invitation |= world.needs_invitation && !settings.is_dev;
        for name in world.secrets().filter(|name| !settings.secrets.has(name)) {
            tracing::warn!("the world needs the secret {name}: set the variable {SECRET_PREFIX}{name}");
        }
        let scheme = if settings.site.tls.is_some() { "https" } else { "http" };
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|it| (it.ip(), it.name));
        let (listening, interfaces): (_, Vec<_>) = (listener.local_addr()?, interfaces.collect());
        let direct_link = links::for_players(listening, scheme, interfaces.clone());
        let link = public_url.clone().unwrap_or(direct_link.clone());
        let mut banner = match (&public_url, &tunnel) {
            (_, Some(tunnel)) => {
                links::banner_shared(&link, &tunnel.carrier, &world.name, &links::own(listening, scheme))
            }
            (Some(url), None) => links::banner_behind(url, &world.name, &links::own(listening, scheme)),
            (None, None) => links::banner(&world.name, listening, scheme, interfaces),
        };
        let older = self.public.listen_for_older_clients(&mut banner)?;
        let udp = self.public.bind_datagrams(listening)?;
        settings.site.lan_url = Some(direct_link.clone()).filter(|_| !listening.ip().is_loopback());
        let backups = |source, folder: &Path| Backups {
            source,
            folder: folder.join(data::BACKUPS_FOLDER),
            kept: self.backups.into(),
        };
        settings.backups = match &storage {
            Storage::Memory => None,
            Storage::Folder(folder) => Some(backups(Source::Folder(folder.into()), folder)),
            Storage::Cluster(it, folder) => Some(backups(Source::Postgres(it.database.clone().into()), folder)),
        };
        let server = match storage {
            Storage::Memory => Server::new(world, settings, Store::in_memory()?)?,
            Storage::Folder(folder) => {
                let store = Store::open(folder).context("cannot open the saved data")?;
                // A failure is ignored, since this file only saves the host from giving a flag to later commands.
                std::fs::write(folder.join(data::LINK_FILE), format!("{link}\n")).ok();
                banner += &format!("  Players are saved in {}.\n", folder.display());
                Server::new(world, settings, store).context("cannot read the saved data")?
            }
            Storage::Cluster(candidate, _) => {
                let membership = candidate.apply(&direct_link, link.clone(), &world, settings.needs_invitation)?;
                banner += &format!("  Players are saved in PostgreSQL at {}.\n", membership.database);
                if let (Some(_), NodeInfo { name, address, .. }) = (&membership.broker, &membership.applicant) {
                    banner += &format!("  This is the node {name}, which other nodes reach at {address}.\n");
                }
                Server::join(world, settings, membership).context("cannot join the cluster")?
            }
        };
        if server.endpoint().needs_invitation() {
            banner += "  Players need an invitation link, from the admin page or from `holm invite`.\n";
        }
        banner += &offer_ownership(server.store(), &public_url.unwrap_or(links::own(listening, scheme)))?;
        holm_legacy::start(server.endpoint(), older)?;
        Ok(Opened { server, listener, udp, banner, link, own_link: links::own(listening, scheme), _tunnel: tunnel })
    }
}

/// Returns the banner's lines on how to become the owner, or nothing if there is an owner already.
fn offer_ownership(store: &Store, link: &str) -> Result<String> {
    if store.list::<Staff>(100_000, 0)?.iter().any(|(_, staff)| staff.role == Role::Owner) {
        return Ok(String::new());
    } else if store.node_lease().is_some_and(|node_lease| !node_lease.is_first) {
        // A new link would invalidate the one that the first node has printed.
        return Ok("\n  It has no owner yet. The first node printed a link, and `holm owner` prints another.\n".into());
    }
    let end = holm_server::issue_owner_pass(store, data::now())?;
    store.commit().context("cannot save")?;
    Ok(format!("\n  To become its owner, open this link. It works once, so keep it to yourself:\n  {link}{end}\n"))
}

fn read_site_key(path: &str) -> Result<SiteKey, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read it: {error}"))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    // A key that is not text is refused. Each invalid byte would become the same character, which would weaken a secret.
    if is_garbled { Err("it is not text".into()) } else { Ok(SiteKey::parse(&text)?) }
}

pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let just_a_port = text.trim_start_matches(':').parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    just_a_port.ok().or_else(resolved).ok_or("write an address and a port, such as 127.0.0.1:7700")
}

pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener> {
    listen_as("--listen", address)
}

pub(crate) fn listen_as(flag: &str, address: SocketAddr) -> Result<TcpListener> {
    holm_server::listen(address).map_err(|error| {
        let (port, next) = (address.port(), address.port().wrapping_add(1));
        match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("port {port} is in use. Stop the program that has it, or choose another with {flag} {next}")
            }
            ErrorKind::AddrNotAvailable => anyhow!("{} is not an address of this machine. Try --lan", address.ip()),
            ErrorKind::PermissionDenied => {
                anyhow!("this user may not listen on port {port}. Choose one above 1023 with {flag}, or on Linux allow it with `sudo setcap cap_net_bind_service=+ep $(which holm)`")
            }
            _ => anyhow!("cannot listen on {address}: {error}"),
        }
    })
}
