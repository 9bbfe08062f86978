//! QUIC's certificate and limits.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holm_protocol::MAX_DATAGRAM_BYTES;
use quinn_proto::coding::Codec;
use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::crypto::{self, Keys, UnsupportedVersion};
use quinn_proto::transport_parameters::TransportParameters;
use quinn_proto::{ConnectionId, ServerConfig, Side, TransportConfig, VarInt};
use rcgen::{CertificateParams, KeyPair};
use sha2::{Digest, Sha256};
use tokio_rustls::rustls::{self, version::TLS13};

use super::congestion::FlooredCubic;
use crate::tls::crypto_provider;

const DAY: Duration = Duration::from_secs(86_400);
/// How many days before and after now the certificate is valid. A browser accepts one by its hash only if it lasts two weeks
/// at most. It starts in the past to allow for slow clocks.
const CERTIFICATE_DAYS: [u32; 2] = [3, 10];
/// How late a client is told that our acknowledgements may be, in milliseconds. They wait for the next snapshot, which saves
/// a packet of their own.
const MOST_ACK_DELAY_MS: u8 = 90;
/// The number of the transport parameter `max_ack_delay`, from RFC 9000.
const MAX_ACK_DELAY_PARAMETER: u8 = 0x0b;

/// Returns a configuration with a new certificate, and that certificate's hash.
///
/// The page learns the hash over HTTPS, so no authority need sign the certificate, and a proxy need not share its own.
pub(super) fn for_server() -> Result<(ServerConfig, [u8; 32]), Box<dyn Error + Send + Sync>> {
    let (key, mut parameters, now) =
        (KeyPair::generate()?, CertificateParams::new(["holm".into()])?, SystemTime::now());
    parameters.not_before = (now - DAY * CERTIFICATE_DAYS[0]).into();
    parameters.not_after = (now + DAY * CERTIFICATE_DAYS[1]).into();
    let certificate = parameters.self_signed(&key)?.der().clone();
    let hash = Sha256::digest(&certificate).into();
    let tls =
        rustls::ServerConfig::builder_with_provider(crypto_provider().into()).with_protocol_versions(&[&TLS13])?;
    let mut tls = tls.with_no_client_auth().with_single_cert(vec![certificate], key.into())?;
    tls.alpn_protocols = vec![wtransport_proto::WEBTRANSPORT_ALPN.to_vec()];

    let mut limits = TransportConfig::default();
    // HTTP/3 itself takes one stream both ways and three one way.
    limits.max_concurrent_bidi_streams(3u8.into()).max_concurrent_uni_streams(6u8.into());
    limits.stream_receive_window((32u32 << 10).into()).receive_window((64u32 << 10).into()).send_window(64 << 10);
    limits.datagram_receive_buffer_size(Some(16 << 10)).datagram_send_buffer_size(16 * MAX_DATAGRAM_BYTES);
    limits.congestion_controller_factory(Arc::new(FlooredCubic::default())).mtu_discovery_config(None);
    limits.keep_alive_interval(Some(Duration::from_secs(5))).max_idle_timeout(Duration::from_secs(30).try_into().ok());
    let mut config = ServerConfig::with_crypto(Arc::new(LateAcks(Arc::new(QuicServerConfig::try_from(tls)?))));
    config.transport_config(limits.into());
    Ok((config, hash))
}

/// Adds [`MOST_ACK_DELAY_MS`] to the handshake. The library has no setting for it, and leaves its own default unsent.
struct LateAcks(Arc<QuicServerConfig>);

impl crypto::ServerConfig for LateAcks {
    fn initial_keys(&self, version: u32, id: &ConnectionId) -> Result<Keys, UnsupportedVersion> {
        self.0.initial_keys(version, id)
    }

    fn retry_tag(&self, version: u32, first_id: &ConnectionId, packet: &[u8]) -> [u8; 16] {
        self.0.retry_tag(version, first_id, packet)
    }

    fn start_session(self: Arc<Self>, version: u32, parameters: &TransportParameters) -> Box<dyn crypto::Session> {
        Arc::clone(&self.0).start_session(version, &with_late_acks(parameters).unwrap_or(*parameters))
    }
}

fn with_late_acks(parameters: &TransportParameters) -> Option<TransportParameters> {
    let (mut bytes, mut value) = (Vec::new(), Vec::new());
    parameters.write(&mut bytes);
    VarInt::from(MOST_ACK_DELAY_MS).encode(&mut value);
    bytes.extend([MAX_ACK_DELAY_PARAMETER, value.len() as u8].iter().chain(&value));
    TransportParameters::read(Side::Client, &mut &bytes[..]).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_handshake_states_how_late_acknowledgements_may_be() {
        let usual = TransportParameters::read(Side::Client, &mut &[][..]).unwrap();
        assert!(format!("{usual:?}").contains("max_ack_delay: 25,"));
        assert!(format!("{:?}", with_late_acks(&usual).unwrap()).contains("max_ack_delay: 90,"));
    }
}
