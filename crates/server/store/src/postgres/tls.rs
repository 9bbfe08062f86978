//! libpq's TLS parameters, and the rustls configuration that they describe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{ClientConfig, SupportedProtocolVersion};

use super::verifier::{Verifier, public_key};

/// The values of `sslmode`, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

#[derive(Clone)]
pub(super) struct TlsSettings {
    pub(super) mode: Mode,
    /// Whether `sslrootcert` is `system`.
    trusts_system: bool,
    root_file: Option<PathBuf>,
    revocation_file: Option<PathBuf>,
    certificate_file: Option<PathBuf>,
    key_file: Option<PathBuf>,
    versions: Vec<&'static SupportedProtocolVersion>,
}

impl TlsSettings {
    /// Removes the TLS parameters from those of a URL. No error repeats a value, which could be part of a password.
    pub(super) fn take_from(parameters: &mut HashMap<String, String>) -> Result<Self, String> {
        let trusts_system = parameters.get("sslrootcert").is_some_and(|value| value == "system");
        let mode = match parameters.remove("sslmode").as_deref() {
            None if trusts_system => Mode::VerifyFull,
            Some("disable") => Mode::Disable,
            Some("allow") => Mode::Allow,
            Some("prefer") | None => Mode::Prefer,
            Some("require") => Mode::Require,
            Some("verify-ca") => Mode::VerifyCa,
            Some("verify-full") => Mode::VerifyFull,
            Some(_) => {
                let modes = "disable, allow, prefer, require, verify-ca or verify-full";
                return Err(format!("sslmode (or PGSSLMODE) must be {modes}"));
            }
        };
        if trusts_system && mode != Mode::VerifyFull {
            return Err("sslrootcert=system needs sslmode=verify-full".into());
        }
        let versions = match parameters.remove("ssl_min_protocol_version").as_deref() {
            None | Some("" | "TLSv1" | "TLSv1.1" | "TLSv1.2") => vec![&TLS13, &TLS12],
            Some("TLSv1.3") => vec![&TLS13],
            Some(_) => return Err("ssl_min_protocol_version must be TLSv1.2 or TLSv1.3".into()),
        };
        let mut take_path = |key| parameters.remove(key).filter(|path| !path.is_empty()).map(PathBuf::from);
        Ok(Self {
            mode,
            trusts_system,
            root_file: take_path("sslrootcert"),
            revocation_file: take_path("sslcrl"),
            certificate_file: take_path("sslcert"),
            key_file: take_path("sslkey"),
            versions,
        })
    }

    /// Reads the files. Each new connection does so, which lets them be renewed while a node runs.
    pub(super) fn load(&self) -> Result<ClientConfig, String> {
        #[expect(deprecated, reason = "the provider that replaces it needs cmake to build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_protocol_versions(&self.versions)
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(self.verifier(&provider)?));
        let mut config = match self.client_identity(&provider)? {
            Some(identity) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))),
            None => builder.with_no_client_auth(),
        };
        // A server insists on this with `sslnegotiation=direct`.
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(config)
    }

    fn verifier(&self, provider: &Arc<CryptoProvider>) -> Result<Verifier, String> {
        let root_file = match &self.root_file {
            Some(_) if self.trusts_system => None,
            Some(named) => Some(named.clone()),
            None if self.mode >= Mode::Require => usual_file("root.crt"),
            None => None,
        };
        let roots = root_file.as_deref().map(|path| read_pem(path, "root certificate")).transpose()?;
        // A failed check would only send `allow` and `prefer` on to a connection that is not even encrypted.
        if self.mode < Mode::Require || (self.mode == Mode::Require && roots.is_none()) {
            return Ok(Verifier::trusting_anyone(provider));
        }
        let usual_revocations = if roots.is_some() { usual_file("root.crl") } else { None };
        let revocations = match self.revocation_file.clone().or(usual_revocations) {
            Some(path) => read_pem(&path, "revocation list")?,
            None => Vec::new(),
        };
        match root_file.zip(roots) {
            Some((path, roots)) => Verifier::trusting(provider, roots, revocations, self.mode == Mode::VerifyFull)
                .map_err(|why| format!("cannot verify with the root certificate file `{}`: {why}", path.display())),
            None => Verifier::trusting_system(provider, revocations),
        }
    }

    fn client_identity(&self, provider: &CryptoProvider) -> Result<Option<CertifiedKey>, String> {
        let Some(certificate_file) = self.certificate_file.clone().or_else(|| usual_file("postgresql.crt")) else {
            return if self.key_file.is_some() { Err("sslkey needs sslcert too".into()) } else { Ok(None) };
        };
        let chain: Vec<CertificateDer> = read_pem(&certificate_file, "client certificate")?;
        let key_file = self.key_file.clone().or_else(|| usual_file("postgresql.key"));
        let key_file = key_file.ok_or(format!("`{}` needs its key. Give sslkey", certificate_file.display()))?;
        let unusable = |why: &str| format!("cannot use the client key file `{}`: {why}", key_file.display());
        let key: PrivateKeyDer = read_pem(&key_file, "unencrypted client key")?.remove(0);
        if is_exposed(&key_file) {
            return Err(unusable("others have access to it. Give it the mode 0600, or 0640 if root owns it"));
        }
        let key = provider.key_provider.load_private_key(key).map_err(|error| unusable(&error.to_string()))?;
        // The same check in rustls refuses X.509 version 1, which a server accepts from its clients.
        if key.public_key().is_some_and(|own| public_key(&chain[0]).ok() != Some(own)) {
            return Err(unusable(&format!("it is not the key of `{}`", certificate_file.display())));
        }
        Ok(Some(CertifiedKey::new(chain, key)))
    }
}

/// The file of this name in libpq's folder, if it exists.
fn usual_file(name: &str) -> Option<PathBuf> {
    let folder = if cfg!(windows) {
        PathBuf::from(std::env::var_os("APPDATA")?).join("postgresql")
    } else {
        std::env::home_dir()?.join(".postgresql")
    };
    Some(folder.join(name)).filter(|path| path.exists())
}

/// Returns at least one item.
fn read_pem<T: PemObject>(path: &Path, what: &str) -> Result<Vec<T>, String> {
    let why = match T::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<T>, _>>) {
        Ok(items) if !items.is_empty() => return Ok(items),
        Ok(_) => format!("it holds no {what} in PEM form"),
        Err(pem::Error::Io(error)) => error.to_string(),
        Err(_) => "its PEM form is damaged".into(),
    };
    Err(format!("cannot read `{}` for the {what}: {why}", path.display()))
}

/// Applies libpq's rule for the permissions of a private key.
#[cfg(unix)]
fn is_exposed(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|file| file.mode() & if file.uid() == 0 { 0o037 } else { 0o077 } != 0)
}

#[cfg(not(unix))]
fn is_exposed(_: &Path) -> bool {
    false
}
