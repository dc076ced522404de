//! Finds the secrets that are recognizable by their format alone.

use leakguard::{Kind, Redactor};
use std::{ops::Range, sync::LazyLock};

/// Only a word with a length in this range can be a token, so the detectors skip most of a text.
const TOKEN_BYTES: Range<usize> = 15..1024;

/// leakguard's detectors for JWTs and private keys are not among these: the first takes quadratic
/// time, and the second misses a key that has been truncated.
static DETECTORS: LazyLock<Redactor> = LazyLock::new(|| {
    Redactor::only(&[
        Kind::AwsAccessKey,
        Kind::DiscordToken,
        Kind::GitHubToken,
        Kind::GoogleApiKey,
        Kind::OpenAiKey,
        Kind::SlackToken,
        Kind::StripeKey,
    ])
});

/// The prefixes of the tokens that leakguard does not detect, each with the minimum length of the remainder.
const TOKEN_PREFIXES: [(&str, usize); 22] = [
    ("AGE-SECRET-KEY-1", 50),
    ("ATATT3", 100),   // Atlassian
    ("GOCSPX-", 24),   // Google OAuth client
    ("SG.", 60),       // SendGrid
    ("dckr_pat_", 24), // Docker Hub
    ("dop_v1_", 60),   // DigitalOcean
    ("glpat-", 20),    // GitLab
    ("glrt-", 20),     // GitLab runner
    ("glsa_", 32),     // Grafana
    ("gsk_", 48),      // Groq
    ("hf_", 34),       // Hugging Face
    ("hvs.", 24),      // Vault
    ("lin_api_", 40),  // Linear
    ("npm_", 36),
    ("ntn_", 40), // Notion
    ("pypi-AgE", 50),
    ("sbp_", 40),   // Supabase
    ("shpat_", 32), // Shopify
    ("whsec_", 32), // Stripe webhook
    ("xai-", 60),
    ("xapp-", 24), // Slack app
    ("ya29.", 30), // Google OAuth access
];

/// Returns the ranges of the tokens in `word`, a run of letters, digits, `_`, `-` and `.`.
pub(super) fn find_tokens(word: &str) -> Vec<Range<usize>> {
    if word.len() < TOKEN_BYTES.start {
        return Vec::new();
    }
    // A removed line of a diff starts with `-`.
    let start = word.len() - word.trim_start_matches('-').len();
    let token = word[start..].trim_end_matches('.');
    let has_prefix = |(prefix, min_length): &(&str, usize)| {
        token.strip_prefix(prefix).is_some_and(|rest| rest.len() >= *min_length)
    };
    let is_jwt = token.starts_with("eyJ") && token.matches('.').count() >= 2;
    if is_jwt || TOKEN_PREFIXES.iter().any(has_prefix) {
        return std::iter::once(start..start + token.len()).collect();
    }
    if !TOKEN_BYTES.contains(&word.len()) {
        return Vec::new();
    }
    DETECTORS.find(word).into_iter().map(|token_match| token_match.start..token_match.end).collect()
}

/// Returns the ranges of the base64 lines of each PEM private key in `text`.
pub(super) fn find_private_keys(text: &str) -> Vec<Range<usize>> {
    const MIN_LINE_BYTES: usize = 16;
    let is_base64 =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '=');
    let (mut ranges, mut offset) = (Vec::new(), 0);
    while let Some(index) = text[offset..].find("-----BEGIN ") {
        let label_start = offset + index + "-----BEGIN ".len();
        let Some((label, rest)) = text[label_start..].split_once("-----") else { break };
        offset = text.len() - rest.len();
        if !label.contains("PRIVATE KEY") {
            continue;
        }
        let body = rest.split_once("-----END ").map_or(rest, |(body, _)| body);
        for part in body.split_inclusive(|character| !is_base64(character)) {
            let line = part.trim_end_matches(|character| !is_base64(character));
            if line.len() >= MIN_LINE_BYTES || line.len() > 1 && line.ends_with('=') {
                // An added line of a diff starts with `+`.
                ranges.push(offset + usize::from(line.starts_with('+'))..offset + line.len());
            }
            offset += part.len();
        }
    }
    ranges
}
