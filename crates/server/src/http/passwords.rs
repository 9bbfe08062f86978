//! Hashes and checks passwords, slowly on purpose, and off the threads that others wait for.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use axum::http::StatusCode;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::allowance::Throttle;
use crate::lock;
use crate::office::{Denial, Verdict};

const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=256;
/// Each takes 19 MiB and a core. Only one runs, and this many may wait.
const MOST_WAITING: usize = 100;

pub(super) struct Passwords {
    /// By account and address, so that one guesser does not lock a player out everywhere.
    by_guesser: Mutex<Throttle>,
    by_account: Mutex<Throttle>,
    /// Roomy enough for a class behind one address.
    by_address: Mutex<Throttle>,
    queue: Semaphore,
    turn: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        Self {
            by_guesser: Throttle::new(1.0 / 60.0, 5.0).into(),
            by_account: Throttle::new(3.0 / 60.0, 20.0).into(),
            by_address: Throttle::new(0.5, 100.0).into(),
            queue: Semaphore::new(MOST_WAITING),
            turn: Semaphore::new(1).into(),
        }
    }
}

impl Passwords {
    pub(super) async fn hash(&self, address: &str, password: &str) -> Verdict<String> {
        if !PASSWORD_CHARS.contains(&password.chars().count()) {
            return Err(Denial::new("A password has 8 to 256 characters."));
        }
        let hash =
            self.work(address, password, |password| Argon2::default().hash_password(password).map(|it| it.to_string()));
        hash.await?.map_err(|error| Denial::new(format!("That password cannot be used: {error}.")))
    }

    /// Without a hash it takes as long, and is as throttled, so that nobody learns who has a password.
    pub(super) async fn is_right(
        &self,
        (address, account): (&str, &str),
        password: &str,
        hash: Option<String>,
    ) -> Verdict<bool> {
        let guesser = format!("{address} {account}");
        take_try(&self.by_guesser, &guesser)?;
        take_try(&self.by_account, account)?;
        let check = move |password: &[u8]| match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
            Some(hash) => Argon2::default().verify_password(password, &hash).is_ok(),
            None => std::hint::black_box(Argon2::default().hash_password(password)).is_ok_and(|_| false),
        };
        let is_right = self.work(address, password, check).await?;
        if is_right {
            lock(&self.by_guesser).refund(&guesser);
            lock(&self.by_account).refund(account);
        } else {
            tracing::info!(address, "wrong password");
        }
        Ok(is_right)
    }

    async fn work<T: Send + 'static>(
        &self,
        address: &str,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Verdict<T> {
        let busy = || Denial(StatusCode::SERVICE_UNAVAILABLE, "The server is busy. Try again in a moment.".into());
        take_try(&self.by_address, address)?;
        let _place = self.queue.try_acquire().map_err(|_| busy())?;
        let turn = Arc::clone(&self.turn).acquire_owned().await.map_err(|_| busy())?;
        // Devices differ in how they compose accents.
        let password: String = password.nfkc().collect();
        // The turn goes with the work, which a client that hangs up does not stop.
        tokio::task::spawn_blocking(move || (work(password.as_bytes()), turn).0).await.map_err(|_| busy())
    }
}

fn take_try(throttle: &Mutex<Throttle>, key: &str) -> Verdict<()> {
    let denial = Denial(StatusCode::TOO_MANY_REQUESTS, "Too many tries. Wait a minute.".into());
    lock(throttle).take(key, Instant::now()).then_some(()).ok_or(denial)
}
