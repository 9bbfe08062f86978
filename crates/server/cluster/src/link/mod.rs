//! The links between nodes. Each pair shares one, which carries their calls and all the players that either relays to the other.

pub(crate) mod packet;
mod task;
mod tls;

use std::collections::HashMap;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use holm_store::NodeId;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;

use self::task::LinkTask;
pub(crate) use self::tls::NodeTls;
use crate::Member;
use crate::calls::{Call, PATIENCE};
use crate::relay::RelayedClient;

const MOST_HANDSHAKES: usize = 1024;

/// What a link's task is asked to do.
pub(crate) enum Request {
    Call(Box<Call>, oneshot::Sender<Vec<u8>>),
    /// Answers the other node's call with this number.
    Answer(u64, Vec<u8>),
    Relay(Box<RelayedClient>),
}

/// The node that dialled a link, and the way to its task.
type OpenLink = (NodeId, UnboundedSender<Request>);

pub(crate) struct NodeLinks {
    tls: NodeTls,
    /// By the other node. There are two for a moment if both nodes dial at once.
    open: Mutex<HashMap<NodeId, Vec<OpenLink>>>,
}

impl NodeLinks {
    pub(crate) fn new(tls: NodeTls) -> Self {
        Self { tls, open: Mutex::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.open.lock().is_empty()
    }

    /// Both nodes prefer the link that the older one has dialled, and of two such, the later.
    fn find(&self, node: NodeId) -> Option<UnboundedSender<Request>> {
        let open = self.open.lock();
        open.get(&node)?.iter().rev().min_by_key(|(dialler, _)| *dialler).map(|(_, requests)| requests.clone())
    }

    fn remove(&self, node: NodeId, requests: &UnboundedSender<Request>) {
        let mut open = self.open.lock();
        open.entry(node).or_default().retain(|(_, other)| !other.same_channel(requests));
        open.retain(|_, links| !links.is_empty());
    }
}

impl Member {
    /// Gives a request to the link with a node, which is dialled first if there is none. The request is given back if the node is
    /// not known.
    pub(crate) fn request(&self, node: NodeId, request: Request) -> Result<(), Request> {
        let Some(requests) = self.cluster.links.find(node).or_else(|| self.dial(node)) else { return Err(request) };
        requests.send(request).map_err(|refused| refused.0)
    }

    pub(crate) async fn accept_links(&self, listener: TcpListener) -> io::Result<()> {
        let (listener, room) =
            (tokio::net::TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MOST_HANDSHAKES)));
        loop {
            let permit = Arc::clone(&room).acquire_owned().await;
            let Ok((tcp, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let member = self.clone();
            tokio::spawn(async move {
                let handshake = async {
                    tcp.set_nodelay(true)?;
                    let mut stream = member.cluster.links.tls.accept(tcp).await?;
                    io::Result::Ok((NodeId(stream.read_u64().await?), stream))
                };
                if let Ok(Ok((node, stream))) = timeout(PATIENCE, handshake).await {
                    drop(permit);
                    member.add_link(node, node).run(Ok(stream)).await;
                }
            });
        }
    }

    fn dial(&self, node: NodeId) -> Option<UnboundedSender<Request>> {
        let address = self.cluster.node_list.lock().find(node)?.address.clone();
        let (task, cluster) = (self.add_link(node, self.cluster.id), Arc::clone(&self.cluster));
        tokio::spawn(async move {
            let handshake = async {
                let tcp = TcpStream::connect(&address).await?;
                tcp.set_nodelay(true)?;
                let mut stream = cluster.links.tls.connect(tcp, node).await?;
                stream.write_u64(cluster.id.0).await?;
                stream.flush().await.map(|()| stream)
            };
            task.run(timeout(PATIENCE, handshake).await.unwrap_or(Err(io::ErrorKind::TimedOut.into()))).await;
        });
        self.cluster.links.find(node)
    }

    fn add_link(&self, node: NodeId, dialler: NodeId) -> LinkTask {
        let (sender, requests) = unbounded_channel();
        self.cluster.links.open.lock().entry(node).or_default().push((dialler, sender.clone()));
        LinkTask::new(self.clone(), node, dialler == self.cluster.id, sender, requests)
    }
}
