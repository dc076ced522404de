//! Defines the supported languages: their names, comments, strings and keywords.

use super::HighlightKind;
use super::code::{Region, Syntax, SyntaxStyle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxLanguage(usize);

pub(super) enum Lexer {
    Code(Syntax),
    Tags,
    Markdown,
    Patch,
}

impl SyntaxLanguage {
    /// Returns the language for the extension of `path`, or for its file name if it has no
    /// extension.
    pub fn from_path(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?;
        Self::from_name(if name.starts_with("Dockerfile") {
            "docker"
        } else {
            name.rsplit('.').next()?
        })
    }

    /// Returns the language for the info string of a code fence, such as `rust,ignore`.
    pub fn from_fence(info: &str) -> Option<Self> {
        Self::from_name(info.trim().split([' ', ',', '{', ':']).next()?)
    }

    fn from_name(name: &str) -> Option<Self> {
        let contains_name =
            |names: &str| names.split(' ').any(|candidate| candidate.eq_ignore_ascii_case(name));
        LANGUAGES.iter().position(|(names, _)| contains_name(names)).map(Self)
    }

    pub(super) fn get_lexer(self) -> &'static Lexer {
        &LANGUAGES[self.0].1
    }
}

const fn define_comment(open: &'static str, close: &'static str) -> Region {
    Region {
        open,
        close,
        kind: HighlightKind::Comment,
        has_escapes: false,
        is_multiline: !close.is_empty(),
    }
}

const fn define_string(quote: &'static str) -> Region {
    Region {
        open: quote,
        close: quote,
        kind: HighlightKind::String,
        has_escapes: true,
        is_multiline: false,
    }
}

const fn define_multiline_string(quote: &'static str) -> Region {
    Region { is_multiline: true, ..define_string(quote) }
}

const fn define_raw_string(open: &'static str, close: &'static str) -> Region {
    Region { open, close, kind: HighlightKind::String, has_escapes: false, is_multiline: true }
}

const fn define_code(
    style: SyntaxStyle,
    regions: &'static [Region],
    keywords: &'static str,
) -> Lexer {
    Lexer::Code(Syntax { style, regions, keywords })
}

const SLASH_COMMENT: Region = define_comment("//", "");
const BLOCK_COMMENT: Region = define_comment("/*", "*/");
const HASH_COMMENT: Region = define_comment("#", "");
const DOUBLE_QUOTED: Region = define_string("\"");
const SINGLE_QUOTED: Region = define_string("'");
const TRIPLE_QUOTED: Region = define_multiline_string("\"\"\"");
const SINGLE_QUOTED_RAW: Region = Region { has_escapes: false, ..SINGLE_QUOTED };

const C_LIKE: &[Region] =
    &[SLASH_COMMENT, BLOCK_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED];
const PYTHON_LIKE: &[Region] =
    &[HASH_COMMENT, TRIPLE_QUOTED, define_multiline_string("'''"), DOUBLE_QUOTED, SINGLE_QUOTED];
const SHELL_LIKE: &[Region] = &[HASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED_RAW];

static LANGUAGES: &[(&str, Lexer)] = &[
    (
        "rs rust",
        define_code(
            SyntaxStyle::Rust,
            &[
                SLASH_COMMENT,
                BLOCK_COMMENT,
                define_raw_string("r#\"", "\"#"),
                define_raw_string("r\"", "\""),
                define_multiline_string("\""),
                SINGLE_QUOTED,
            ],
            "as async await break const continue crate dyn else enum extern fn for if impl in let \
             loop match mod move mut pub ref return self static struct super trait type unsafe use \
             where while",
        ),
    ),
    (
        "js mjs cjs jsx ts mts cts tsx javascript typescript",
        define_code(
            SyntaxStyle::Script,
            &[
                SLASH_COMMENT,
                BLOCK_COMMENT,
                DOUBLE_QUOTED,
                SINGLE_QUOTED,
                define_multiline_string("`"),
            ],
            "abstract as async await break case catch class const continue declare default delete \
             do else enum export extends finally for from function if implements import in \
             instanceof interface keyof let namespace new of private protected public readonly \
             return satisfies static super switch this throw try type typeof var void while yield",
        ),
    ),
    (
        "py pyi python bzl",
        define_code(
            SyntaxStyle::Program,
            PYTHON_LIKE,
            "and as assert async await break case class continue def del elif else except finally \
             for from global if import in is lambda match nonlocal not or pass raise return self \
             try while with yield",
        ),
    ),
    (
        "go golang",
        define_code(
            SyntaxStyle::Program,
            &[
                SLASH_COMMENT,
                BLOCK_COMMENT,
                DOUBLE_QUOTED,
                SINGLE_QUOTED,
                define_raw_string("`", "`"),
            ],
            "break case chan const continue default defer else fallthrough for func go goto if \
             import interface map package range return select struct switch type var",
        ),
    ),
    (
        "c h cc cpp cxx hh hpp c++ m mm cu",
        define_code(
            SyntaxStyle::Program,
            C_LIKE,
            "auto bool break case catch char class const constexpr continue default define delete \
             do double else endif enum extern float for goto if ifdef ifndef include inline int \
             long namespace new operator override pragma private protected public return short \
             signed sizeof static struct switch template this throw try typedef typename union \
             unsigned using virtual void volatile while",
        ),
    ),
    (
        "java cs csharp kt kts kotlin scala swift dart groovy gradle proto",
        define_code(
            SyntaxStyle::Program,
            C_LIKE,
            "abstract as async await bool boolean break case catch class const continue def \
             default do double else enum extends extension final finally float for foreach fun \
             func guard if implements import in int interface internal is let long namespace new \
             object override package private protected protocol public readonly record return \
             sealed self static struct super switch this throw throws trait try using val var void \
             when while",
        ),
    ),
    (
        "php",
        define_code(
            SyntaxStyle::Program,
            &[SLASH_COMMENT, BLOCK_COMMENT, HASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED],
            "abstract as break case catch class const continue default echo else elseif extends \
             final finally fn for foreach function if implements interface match namespace new \
             private protected public require return static switch throw trait try use while",
        ),
    ),
    (
        "rb ruby gemfile rakefile ex exs elixir",
        define_code(
            SyntaxStyle::Script,
            PYTHON_LIKE,
            "alias and begin break case class def defmodule defp do else elsif end ensure fn for \
             if in module next not or raise require rescue return self super then unless until \
             when while yield",
        ),
    ),
    (
        "lua",
        define_code(
            SyntaxStyle::Program,
            &[
                define_comment("--[[", "]]"),
                define_comment("--", ""),
                define_raw_string("[[", "]]"),
                DOUBLE_QUOTED,
                SINGLE_QUOTED,
            ],
            "and break do else elseif end for function goto if in local not or repeat return then \
             until while",
        ),
    ),
    (
        "sh bash zsh fish shell console bashrc zshrc ps1 powershell makefile make mk",
        define_code(
            SyntaxStyle::Shell,
            SHELL_LIKE,
            "case do done elif else esac exit export fi for function if in local readonly return \
             set source then unset until while",
        ),
    ),
    (
        "dockerfile containerfile docker",
        define_code(
            SyntaxStyle::Shell,
            SHELL_LIKE,
            "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER \
             VOLUME WORKDIR",
        ),
    ),
    (
        "sql",
        define_code(
            SyntaxStyle::Query,
            &[define_comment("--", ""), BLOCK_COMMENT, SINGLE_QUOTED_RAW, DOUBLE_QUOTED],
            "add all alter and as asc begin between by case column commit constraint create \
             default delete desc distinct drop else end exists foreign from grant group having if \
             in index inner insert into is join key left like limit not on or order outer primary \
             references returning rollback select set table then truncate union unique update \
             values view when where with",
        ),
    ),
    (
        "json jsonc json5 jsonl ipynb",
        define_code(SyntaxStyle::KeyValue, &[SLASH_COMMENT, BLOCK_COMMENT, DOUBLE_QUOTED], ""),
    ),
    (
        "yaml yml toml ini cfg conf env properties tf hcl",
        define_code(SyntaxStyle::KeyValue, PYTHON_LIKE, ""),
    ),
    (
        "css scss less",
        define_code(
            SyntaxStyle::Stylesheet,
            &[BLOCK_COMMENT, SLASH_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED],
            "important",
        ),
    ),
    ("html htm xml svg vue svelte plist csproj", Lexer::Tags),
    ("md mdx markdown", Lexer::Markdown),
    ("diff patch", Lexer::Patch),
];
