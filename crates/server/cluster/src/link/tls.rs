//! Encrypts the links between nodes. Every node derives the same key from the cluster's secret, and trusts only that key.

use std::error::Error;
use std::io;
use std::sync::Arc;

use holm_net::crypto_provider;
use holm_store::NodeId;
use rcgen::{CertificateParams, KeyPair};
use sha2::{Digest, Sha256};
use tokio::net::TcpStream;
use tokio_rustls::rustls::pki_types::{PrivateKeyDer, ServerName};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::version::TLS13;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

/// What comes before the 32 bytes of an Ed25519 key in PKCS #8, from RFC 8410.
const KEY_PREFIX: [u8; 16] = [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20];

pub(crate) struct NodeTls {
    acceptor: TlsAcceptor,
    connector: TlsConnector,
}

impl NodeTls {
    /// The certificate names the node, so a link that was meant for an earlier node at the same address fails.
    pub(crate) fn new(secret: &str, own: NodeId) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let key = [&KEY_PREFIX[..], &Sha256::digest(format!("links between nodes {secret}"))].concat();
        let certificate = CertificateParams::new([name_of(own)])?.self_signed(&KeyPair::try_from(&key[..])?)?;
        let (chain, key) = (vec![certificate.der().clone()], PrivateKeyDer::Pkcs8(key.into()));
        let (provider, mut roots) = (Arc::new(crypto_provider()), RootCertStore::empty());
        roots.add(certificate.der().clone())?;

        let verifier =
            WebPkiClientVerifier::builder_with_provider(roots.clone().into(), Arc::clone(&provider)).build()?;
        let server = ServerConfig::builder_with_provider(Arc::clone(&provider)).with_protocol_versions(&[&TLS13])?;
        let server = server.with_client_cert_verifier(verifier).with_single_cert(chain.clone(), key.clone_key())?;
        let client = ClientConfig::builder_with_provider(provider).with_protocol_versions(&[&TLS13])?;
        let client = client.with_root_certificates(roots).with_client_auth_cert(chain, key)?;
        Ok(Self { acceptor: Arc::new(server).into(), connector: Arc::new(client).into() })
    }

    pub(super) async fn connect(&self, tcp: TcpStream, node: NodeId) -> io::Result<TlsStream<TcpStream>> {
        let name = ServerName::try_from(name_of(node)).map_err(io::Error::other)?;
        self.connector.connect(name, tcp).await.map(TlsStream::Client)
    }

    pub(super) async fn accept(&self, tcp: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        self.acceptor.accept(tcp).await.map(TlsStream::Server)
    }
}

fn name_of(node: NodeId) -> String {
    format!("node{node}.holm.invalid")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the node that dials, and the one that listens, each accept the other.
    fn meet(dialler_secret: &str, wanted: u64) -> [bool; 2] {
        holm_common::new_runtime().unwrap().block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let tcp = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
            let [dialler, callee] =
                [(dialler_secret, 1), ("secret", 2)].map(|(it, id)| NodeTls::new(it, NodeId(id)).unwrap());
            let accepted = listener.accept().await.unwrap().0;
            let (dialled, accepted) = tokio::join!(dialler.connect(tcp, NodeId(wanted)), callee.accept(accepted));
            [dialled.is_ok(), accepted.is_ok()]
        })
    }

    #[test]
    fn a_link_needs_the_clusters_secret_and_the_node_that_was_meant() {
        assert_eq!(meet("secret", 2), [true, true]);
        assert_eq!(meet("another", 2), [false, false]);
        assert_eq!(meet("secret", 3), [false, false]);
    }
}
