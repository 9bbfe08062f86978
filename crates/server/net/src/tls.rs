//! TLS from certificate files, which are read again when they are renewed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{Error, ServerConfig};

const MOST_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Tls(pub(crate) TlsAcceptor);

#[derive(Debug)]
struct Certificate {
    /// The paths of the chain and of the key.
    paths: [PathBuf; 2],
    loaded: Mutex<([Option<SystemTime>; 2], Arc<CertifiedKey>)>,
}

impl Tls {
    /// Loads a certificate chain and its key. Both are in PEM, and may be one file.
    pub fn load(chain: &Path, key: &Path) -> Result<Self, String> {
        let paths = [chain.to_owned(), key.to_owned()];
        let certificate = Certificate { loaded: (changed(&paths), read(&paths)?).into(), paths };
        let builder = ServerConfig::builder_with_provider(crypto_provider().into());
        let builder = builder.with_safe_default_protocol_versions().map_err(|error| error.to_string())?;
        Ok(Self(Arc::new(builder.with_no_client_auth().with_cert_resolver(Arc::new(certificate))).into()))
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        let (times, key) = &mut *self.loaded.lock();
        if std::mem::replace(times, changed(&self.paths)) != *times {
            match read(&self.paths) {
                Ok(renewed) => *key = renewed,
                Err(cause) => tracing::warn!(cause, "keeping the last certificate"),
            }
        }
        Some(Arc::clone(key))
    }
}

/// The cryptography that all of Holm's TLS and QUIC use.
#[expect(deprecated, reason = "the provider that replaces it needs cmake to build")]
pub fn crypto_provider() -> CryptoProvider {
    tokio_rustls::rustls::crypto::ring::default_provider()
}

fn changed(paths: &[PathBuf; 2]) -> [Option<SystemTime>; 2] {
    paths.each_ref().map(|path| path.metadata().and_then(|it| it.modified()).ok())
}

fn read([chain_path, key_path]: &[PathBuf; 2]) -> Result<Arc<CertifiedKey>, String> {
    let (chain_name, key_name) = (chain_path.display(), key_path.display());
    let chain = CertificateDer::pem_slice_iter(read_pem(chain_path)?.as_bytes()).collect::<Result<Vec<_>, _>>();
    let chain = chain.ok().filter(|it| !it.is_empty()).ok_or(format!("`{chain_name}` has no certificate in PEM"))?;
    let key = PrivateKeyDer::from_pem_slice(read_pem(key_path)?.as_bytes())
        .map_err(|_| format!("`{key_name}` has no private key in PEM, or it has a passphrase"))?;
    CertifiedKey::from_der(chain, key, &crypto_provider()).map(Arc::new).map_err(|error| match error {
        Error::InconsistentKeys(_) => format!("`{key_name}` is not the key of the first certificate in `{chain_name}`"),
        _ => format!("cannot use `{chain_name}` with `{key_name}`: {error}"),
    })
}

fn read_pem(path: &Path) -> Result<String, String> {
    if path.metadata().is_ok_and(|it| it.len() > MOST_FILE_BYTES) {
        return Err(format!("`{}` is larger than 1 MiB", path.display()));
    }
    let bytes = fs::read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
    // A chain may be several files joined end to end, each with its own byte order mark.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace('\u{feff}', ""))
}
