//! Whose certificates the bots believe.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use holm_net::crypto_provider;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use sha2::{Digest, Sha256};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| crypto_provider().into());
static AUTHORITIES: LazyLock<Vec<CertificateDer>> = LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Those of this system's authorities, or of the file that `SSL_CERT_FILE` names.
    Authorities,
    /// The one with this SHA-256 hash.
    Hash([u8; 32]),
    Anyone,
}

impl Trust {
    pub(crate) fn for_sockets(self) -> Result<ClientConfig> {
        let builder =
            ClientConfig::builder_with_provider(Arc::clone(&PROVIDER)).with_safe_default_protocol_versions()?;
        let builder = if self == Self::Authorities {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(AUTHORITIES.iter().cloned());
            builder.with_root_certificates(roots)
        } else {
            builder.dangerous().with_custom_certificate_verifier(Arc::new(self))
        };
        Ok(builder.with_no_client_auth())
    }

    pub(crate) fn for_downloads(self) -> TlsConfig {
        let builder = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::clone(&PROVIDER));
        if self == Self::Anyone {
            return builder.disable_verification(true).build();
        }
        let roots: Vec<_> = AUTHORITIES.iter().map(|it| Certificate::from_der(it).to_owned()).collect();
        builder.root_certs(RootCerts::new_with_certs(&roots)).build()
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if [Self::Anyone, Self::Hash(Sha256::digest(certificate).into())].contains(self) {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &PROVIDER.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &PROVIDER.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}
