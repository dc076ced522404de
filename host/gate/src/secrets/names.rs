//! Identifies the variables, options, headers and arguments whose values are secrets.

/// A name with one of these suffixes is secret, ignoring case and separators: `PGPASSWORD`, `apiKey`.
const SECRET_SUFFIXES: [&str; 20] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "apikey",
    "accesskey",
    "accountkey",
    "authkey",
    "encryptionkey",
    "licensekey",
    "masterkey",
    "privatekey",
    "secretkey",
    "secretkeybase",
    "signingkey",
];
/// These match only as the last of several words: `DB_PASS`, but neither `PASS` nor `BYPASS`.
const SECRET_LAST_WORDS: [&str; 4] = ["auth", "pass", "pat", "pwd"];
/// These match as any word of an environment variable's name: `TOKEN_PROD`.
const SECRET_VARIABLE_WORDS: [&str; 3] = ["PASSWORD", "SECRET", "TOKEN"];
/// A variable that ends with one of these words describes a secret but does not contain it: `TOKEN_FILE`.
const DESCRIPTIVE_LAST_WORDS: [&str; 12] = [
    "ARN", "COUNT", "DIR", "ENDPOINT", "FILE", "ID", "LENGTH", "LIMIT", "NAME", "PATH", "TYPE",
    "URL",
];
const MAX_NAME_BYTES: usize = 128;

pub(super) fn is_secret_name(name: &str) -> bool {
    let name =
        name.trim_start_matches('-').trim_end_matches(|character: char| character.is_ascii_digit());
    if name.len() > MAX_NAME_BYTES {
        return false;
    }
    let has_suffix = |suffix: &&str| {
        let mut letters = name.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-'));
        suffix.bytes().rev().all(|expected| {
            letters.next().is_some_and(|character| character.eq_ignore_ascii_case(&expected))
        })
    };
    if SECRET_SUFFIXES.iter().any(has_suffix) {
        return true;
    }
    let Some((_, last_word)) = name.rsplit_once(['_', '-']) else { return false };
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    SECRET_LAST_WORDS.iter().any(|word| last_word.eq_ignore_ascii_case(word))
        || last_word == "KEY"
        || is_variable
            && name.split('_').any(|word| SECRET_VARIABLE_WORDS.contains(&word))
            && !DESCRIPTIVE_LAST_WORDS.contains(&last_word)
}
