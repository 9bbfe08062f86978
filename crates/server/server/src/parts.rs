//! Makes each part of a server, and gives it the handles that it needs.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use holm_accounts::Accounts;
use holm_cluster::Cluster;
use holm_common::clock::Clock;
use holm_documents::{Documents, Loader};
use holm_http::{LiveFiles, Site};
use holm_instance::{
    HostSettings, InstanceMessage, InstanceRegistry, Lobby, LobbyHandle, LobbyMessage, LocalPlacement, PartyVoice,
    Placement, Services, VoiceRelay,
};
use holm_net::{ConnectionLimiter, Workers, webtransport};
use holm_operations::{BackupService, NoPeers, Peers, Rollout, Updates};
use holm_outside::Outside;
use holm_social::{Destination, Landing, PlayerMessage, Social};
use holm_store::Store;
use holm_world::{LiveWorld, World};

use crate::settings::Settings;

pub(crate) struct Parts {
    pub(crate) settings: Settings,
    pub(crate) services: Arc<Services>,
    pub(crate) files: Arc<LiveFiles>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) peers: Arc<dyn Peers>,
    pub(crate) updates: Arc<Updates>,
}

/// The owner of these must run the loader and the lobby, and give the instance registry a launcher.
pub(crate) struct Runners {
    pub(crate) loader: Loader,
    pub(crate) lobby_inbox: Receiver<LobbyMessage>,
}

impl Parts {
    /// Without a cluster, it uses the local form of each of the cluster's traits.
    pub(crate) fn new(
        world: Arc<World>,
        settings: Settings,
        store: Store,
        cluster: Option<Arc<Cluster>>,
        workers: Workers,
    ) -> Result<(Arc<Self>, Runners), holm_store::Error> {
        let (store, clock, (lobby, lobby_inbox)) =
            (Arc::new(store), Clock::start(settings.fixed_date_ms), LobbyHandle::channel());
        let events = cluster.as_ref().map(|cluster| cluster.events()).unwrap_or_default();
        let documents = Arc::new(Documents::new(Arc::clone(&store), world.catalogue.data.clone()));
        let loader = Loader::new(Arc::clone(&documents), events.clone());
        let social = Arc::new(Social::new(&store, &events, world.party_size, settings.closes_world)?);
        let (world, instances) =
            (Arc::new(LiveWorld::new(world)), Arc::new(InstanceRegistry::new(store.node(), settings.seed)));
        let files = Arc::new(LiveFiles::new(Arc::clone(&world), if settings.is_dev { "dev" } else { "serve" }));
        let party_voice = PartyVoice::new(cluster.clone().map(|cluster| cluster as Arc<dyn VoiceRelay>));
        let queue = lobby.clone();
        let accounts = Arc::new(Accounts {
            clock: clock.clone(),
            world: Arc::clone(&world),
            store: Arc::clone(&store),
            documents: Arc::clone(&documents),
            social: Arc::clone(&social),
            must_stay_closed: settings.needs_invitation,
            queue: Box::new(move |job| queue.send(LobbyMessage::Job(job))),
        });
        let (placement, peers): (Arc<dyn Placement>, Arc<dyn Peers>) = match cluster {
            Some(cluster) => (cluster.clone(), cluster),
            None => (
                Arc::new(LocalPlacement::new(
                    Arc::clone(&world),
                    Arc::clone(&social),
                    Arc::clone(&instances),
                    Arc::clone(&store),
                )),
                Arc::new(NoPeers),
            ),
        };
        let Settings { is_dev, seed, handler_steps, ref recorder, .. } = settings;
        let is_public = settings.site.tunnel.is_some() || settings.site.public_url.is_some();
        let services = Services {
            settings: HostSettings { is_dev, is_public, seed, handler_steps, recorder: recorder.clone() },
            script_log: Arc::default(),
            clock,
            world,
            store,
            documents,
            social,
            accounts,
            instances,
            placement,
            lobby,
            workers,
            events,
            outside: Outside::new(settings.secrets.clone(), settings.stand_ins.clone()).into(),
            party_voice: party_voice.into(),
        };
        let updates = Updates::new(settings.update_source.clone(), settings.secrets.clone(), &services)?.into();
        let limiter = ConnectionLimiter::new(settings.admission.clone());
        Ok((
            Arc::new(Self { settings, services: services.into(), files, limiter, peers, updates }),
            Runners { loader, lobby_inbox },
        ))
    }

    pub(crate) fn lobby(&self) -> Lobby {
        Lobby::new(Arc::clone(&self.services), holm_http::is_client_script)
    }

    pub(crate) fn site(&self, datagrams: Option<Arc<webtransport::Listener>>) -> Site {
        let Services { accounts, social, instances, script_log, lobby, workers, placement, store, clock, .. } =
            &*self.services;
        Site {
            settings: self.settings.site.clone(),
            files: Arc::clone(&self.files),
            limiter: Arc::clone(&self.limiter),
            datagrams,
            lobby: lobby.clone(),
            workers: workers.clone(),
            accounts: Arc::clone(accounts),
            social: Arc::clone(social),
            instances: Arc::clone(instances),
            script_log: Arc::clone(script_log),
            peers: Arc::clone(&self.peers),
            placement: Arc::clone(placement),
            secrets: self.settings.secrets.clone(),
            passwords: Default::default(),
            history: Default::default(),
            backups: BackupService::new(self.settings.backups.clone()),
            rollout: Rollout::new(Arc::clone(&self.updates), Arc::clone(&self.peers), Arc::clone(store), clock.clone()),
            other_versions: Default::default(),
        }
    }

    /// Every instance starts again with the new world, unless it is being edited and only its scenery has changed.
    pub(crate) fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.updates.read_documents(&world)?;
        self.updates.publish(world.into());
        self.services.instances.broadcast(|_| {
            Some(if self.settings.site.editor.is_some() { InstanceMessage::Amend } else { InstanceMessage::Reload })
        });
        Ok(())
    }

    pub(crate) fn send_player(&self, name: &str, map: &str, at: [f64; 3], yaw: f32) {
        let directory = &self.services.social.directory;
        for id in directory.select(|presence| (presence.name == name).then_some(presence.id)) {
            let to = Destination::Map(map.into(), Landing::Exactly { position: at.into(), yaw });
            directory.send(id, PlayerMessage::Go { to, by: id });
        }
    }

    /// Tells every player that the server is stopping. Each instance then saves, and ends.
    pub(crate) fn stop_playing(&self) {
        self.services.lobby.send(LobbyMessage::Stop);
        self.services.instances.stop();
    }
}
