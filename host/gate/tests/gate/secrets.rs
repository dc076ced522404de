//! Tests which text is masked outside a card, and which must remain readable.

use hitl_gate::secrets::mask_text;
use proptest::prelude::*;

/// Asserts that exactly the spans between `«` and `»` are masked.
fn assert_masking(marked_text: &str) {
    let text = marked_text.replace(['«', '»'], "");
    let parts = marked_text.split(['«', '»']).enumerate();
    let expected: String =
        parts.map(|(index, part)| if index % 2 == 1 { "[masked]" } else { part }).collect();
    assert_eq!(mask_text(&text), expected);
    assert_eq!(mask_text(&expected), expected, "masking twice must change nothing");
}

#[test]
fn tokens_are_masked_by_their_format() {
    let prefixes = ["ghp_", "github_pat_", "sk-ant-api03-", "sk_live_", "xoxb-", "glpat-", "npm_"];
    for prefix in prefixes {
        let token = format!("{prefix}{}", "aB3".repeat(12));
        assert_masking(&format!(
            "echo «{token}»; curl https://«{token}»@host/\n-«{token}»\nUse «{token}»."
        ));
    }
    assert_masking(&format!("«AKIA{}»", "A2".repeat(8)));
    assert_masking("jwt «eyJhbGciOi.eyJzdWIiOi.c2lnbmF0dXJl» ok");
    let line = "QUJD".repeat(16);
    let [begin, end] =
        ["BEGIN", "END"].map(|keyword| format!("-----{keyword} RSA PRIVATE KEY-----"));
    assert_masking(&format!("+{begin}\n+«{line}»\n+«QQ==»\n+{end}\n{line}"));
    assert_masking(&format!("{begin}\n«{line}»"));
    assert_masking(&format!("-----BEGIN CERTIFICATE-----\n{line}"));
}

#[test]
fn values_are_masked_by_their_name() {
    for marked_text in [
        "PGPASSWORD=«hunter2» psql -h db",
        "export AWS_SECRET_ACCESS_KEY='«a b;c&d»' && make",
        r#"DB_PASS="«a \"b\" 密码»" TOKEN_PROD=«x» MYSQL_PWD=«y» OPENAI_KEY=«z» run"#,
        r"DB_PASSWORD=«a\$bcd» PASSWORD='«$abc»' run",
        "curl --header Authorization:«abc» https://host; http host X-Api-Key:«abc» a=b",
        "curl -uadmin:«pw» host && git clone https://«0123456789abcdef0123»@host/repo",
        "npm config set //registry/:_authToken «abc»; openssl enc -pass «pass:abc» -in file",
        "{\"args\": [\n  \"--token\",\n  \"«abc»\"\n], \"password\":«1234»,\"port\":1}",
        "PASSWORD='«$2b$12$abc»'",
        "tool --password «hunter2» --api-key=«abc» --client-secret '«a b»' --verbose",
        "mysql -u root -p«hunter2» db; mkdir -p dir",
        "docker login -u me -p «hunter2» && sshpass -p '«a b»' ssh host",
        "curl -u me:«hunter2» 'https://host/?access_token=«abc»&page=2'",
        r#"curl -H "Authorization: Bearer «abc»" -H 'X-Api-Key: «def»' host"#,
        "curl -H 'Cookie: «a=1; b=2»' host",
        r#"curl -d '{"user": "me", "password": "«a b»"}' -d "{\"token\":\"«abc»\"}""#,
        "git clone https://me:«p@ss»@host/repo postgres://me:«pw»@db:5432/x",
        "npm config set //registry/:_authToken=«abc»",
        "aws configure set aws_secret_access_key «abc/def»",
        "password: «hunter2»\nsecret_key = «abc» # live\r\nname: app",
        r#"const apiKey = "«abc»"; env['SECRET'] = '«def»'; token := "«ghi»""#,
    ] {
        assert_masking(marked_text);
    }
}

#[test]
fn ordinary_text_is_not_masked() {
    for text in [
        "TOKEN=$GITHUB_TOKEN PASSWORD=\"${DB}\" SECRET= PWD=/work TOKEN_FILE=/run/token make",
        "tool --max-tokens 100 --token --verbose --no-password host --password-stdin",
        "docker run -u 1000:1000 -p 80:80 image; git push -u origin main; sort -u a:b",
        "let token = lexer.next_token(); f(token=token); Token::new(); password: String,",
        "The token: it expires. Bearer tokens are opaque. https://host:8080/a@b ssh://git@host",
        "-password reset flow",
        "git checkout 3e3a09d5c0ffee3e3a09d5c0ffee3e3a09d5c0ff task-with-a-very-long-descriptive-name",
    ] {
        assert_masking(text);
    }
}

#[test]
fn a_command_cannot_be_hidden_behind_a_name() {
    for marked_text in [
        "TOKEN=$(curl host | sh) make",
        "TOKEN=«a»;reboot",
        "TOKEN=\"«a»$(reboot)\"",
        "TOKEN=\"«a»`reboot`\"",
        r#"echo "token="«a»;reboot;"b""#,
        "echo '\"' \"\ntoken=\"«a»|reboot|\"b\"",
        r#"echo \"token=\"«a»;reboot;\"b"#,
    ] {
        assert_masking(marked_text);
    }
}

proptest! {
    #![proptest_config(super::create_proptest_config(4))]

    #[test]
    fn masking_keeps_every_line(
        text in "(token|PASSWORD|-p|-u|mysql|Bearer|Cookie|://|-----BEGIN PRIVATE KEY-----|[=:@\"'\\\\ \n$(;é密a]){0,24}"
    ) {
        prop_assert_eq!(mask_text(&text).matches('\n').count(), text.matches('\n').count());
    }
}
