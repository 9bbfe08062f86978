//! Gives freed memory back to the system. Only glibc's allocator needs to be asked.

/// Call it once, before any other thread starts. After one large allocation, glibc would otherwise let each thread keep up to
/// 64 MiB that it has freed, which [`release_free`] cannot reach.
pub fn limit_kept() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for setting in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
        const BYTES: i32 = 2 << 20;
        #[expect(unsafe_code, reason = "the standard library has no such call")]
        // SAFETY: it takes no pointer, and no other thread is allocating.
        unsafe {
            libc::mallopt(setting, BYTES);
        }
    }
}

/// Releases the freed memory that lies between blocks in use. Call it after work that needed much.
pub fn release_free() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no such call")]
    // SAFETY: it takes no pointer, and may be called from any thread at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}
