//! Checks a server's certificate as far as `sslmode` asks.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_CE_SUBJECT_ALT_NAME};
use x509_cert::der::{Decode, Encode};

type Revocations = Vec<CertificateRevocationListDer<'static>>;

/// Whatever it trusts, the server must prove that it has the certificate's key. Channel binding depends on that.
#[derive(Debug)]
pub(super) struct Verifier {
    trust: Trust,
    algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug)]
enum Trust {
    Anyone,
    /// Anyone can get a certificate from a public authority, so with those the name is always checked.
    System(Arc<WebPkiServerVerifier>),
    RootFile {
        chains: Arc<WebPkiServerVerifier>,
        roots: Vec<CertificateDer<'static>>,
        checks_name: bool,
    },
}

impl Verifier {
    pub(super) fn trusting_anyone(provider: &CryptoProvider) -> Self {
        Self { trust: Trust::Anyone, algorithms: provider.signature_verification_algorithms }
    }

    pub(super) fn trusting_system(provider: &Arc<CryptoProvider>, revocations: Revocations) -> Result<Self, String> {
        let roots = rustls_native_certs::load_native_certs().certs;
        if roots.is_empty() {
            return Err("this system trusts no certificates. Name an authority with sslrootcert=FILE".into());
        }
        let trust = Trust::System(chain_verifier(provider, &roots, revocations)?);
        Ok(Self { trust, algorithms: provider.signature_verification_algorithms })
    }

    pub(super) fn trusting(
        provider: &Arc<CryptoProvider>,
        roots: Vec<CertificateDer<'static>>,
        revocations: Revocations,
        checks_name: bool,
    ) -> Result<Self, String> {
        let trust = Trust::RootFile { chains: chain_verifier(provider, &roots, revocations)?, roots, checks_name };
        Ok(Self { trust, algorithms: provider.signature_verification_algorithms })
    }
}

fn chain_verifier(
    provider: &Arc<CryptoProvider>,
    roots: &[CertificateDer],
    revocations: Revocations,
) -> Result<Arc<WebPkiServerVerifier>, String> {
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots.iter().cloned());
    let builder = WebPkiServerVerifier::builder_with_provider(store.into(), Arc::clone(provider));
    builder.with_crls(revocations).enforce_revocation_expiration().build().map_err(|error| error.to_string())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (chains, roots, checks_name) = match &self.trust {
            Trust::Anyone => return Ok(ServerCertVerified::assertion()),
            Trust::System(chains) => return chains.verify_server_cert(certificate, intermediates, name, ocsp, now),
            Trust::RootFile { chains, roots, checks_name } => (chains, roots, *checks_name),
        };
        let parsed = parse(certificate)?;
        let is_self_issued = parsed.tbs_certificate.issuer == parsed.tbs_certificate.subject;
        if is_self_issued && roots.contains(certificate) {
            // OpenSSL marks a self-signed certificate as an authority, which rustls would refuse from a server.
            check_dates(&parsed, now)?;
        } else {
            // rustls looks at the name only once the chain has passed.
            match chains.verify_server_cert(certificate, intermediates, name, ocsp, now) {
                Err(Error::InvalidCertificate(
                    CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
                ))
                | Ok(_) => {}
                Err(error) => return Err(error),
            }
        }
        if checks_name {
            check_name(certificate, &parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        let key = webpki::RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        for (scheme, algorithms) in self.algorithms.mapping {
            let verifies = |algorithm| key.verify_signature(algorithm, message, signed.signature()).is_ok();
            if *scheme == signed.scheme && algorithms.iter().copied().any(verifies) {
                return Ok(HandshakeSignatureValid::assertion());
            }
        }
        Err(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature_with_raw_key(message, &public_key(certificate)?, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn parse(certificate: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)
}

/// Unlike rustls, this also reads X.509 version 1, which `openssl x509 -req` has long made by default.
pub(super) fn public_key(certificate: &CertificateDer) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let key = parse(certificate)?.tbs_certificate.subject_public_key_info.to_der();
    key.map(Into::into).map_err(|_| CertificateError::BadEncoding)
}

fn check_dates(certificate: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
    let validity = &certificate.tbs_certificate.validity;
    if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet);
    }
    if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired);
    }
    Ok(())
}

/// As in libpq, the common name counts when a certificate has no alternative names.
fn check_name(certificate: &CertificateDer, parsed: &Certificate, name: &ServerName) -> Result<(), Error> {
    let fields = &parsed.tbs_certificate;
    if fields.extensions.iter().flatten().any(|extension| extension.extn_id == ID_CE_SUBJECT_ALT_NAME) {
        return verify_server_name(&ParsedCertificate::try_from(certificate)?, name);
    }
    let attribute = fields.subject.0.iter().flat_map(|part| part.0.iter()).find(|part| part.oid == COMMON_NAME);
    let common_name = String::from_utf8_lossy(attribute.map_or(&[], |attribute| attribute.value.value()));
    let host = name.to_str();
    let matches = match (common_name.strip_prefix("*."), name) {
        (Some(domain), ServerName::DnsName(_)) => {
            host.split_once('.').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(domain))
        }
        _ => host.eq_ignore_ascii_case(&common_name),
    };
    if matches {
        return Ok(());
    }
    let presented = vec![common_name.escape_debug().to_string()];
    Err(CertificateError::NotValidForNameContext { expected: name.to_owned(), presented }.into())
}

/// Says why a certificate is refused, in words that an operator can act on.
pub(super) fn explain(error: &CertificateError) -> String {
    let webpki_error = match error {
        CertificateError::Other(other) => other.0.downcast_ref(),
        _ => None,
    };
    let why = match (error, webpki_error) {
        (CertificateError::UnknownIssuer | CertificateError::BadSignature, _)
        | (_, Some(webpki::Error::CaUsedAsEndEntity)) => {
            "is not from a trusted authority. Name its authority with sslrootcert=FILE"
        }
        (CertificateError::Expired | CertificateError::ExpiredContext { .. }, _) => "has expired",
        (CertificateError::Revoked, _) => "has been revoked",
        (_, Some(webpki::Error::UnsupportedCertVersion)) => {
            "is X.509 version 1, which cannot be verified. Issue it again with a subjectAltName"
        }
        _ => return format!("the server's certificate is refused: {error}"),
    };
    format!("the server's certificate {why}")
}
