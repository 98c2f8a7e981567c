//! Turns what Trunk has staged into the site: the WebAssembly in two parts, the service worker, and the single file.
//!
//! xz takes a fifth less than gzip, and many static servers compress no WebAssembly at all.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use xshell::{Shell, cmd};

const SINGLE_FILE: &str = "phiscope.html";

fn xz(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // WebAssembly is not aligned, and the page need not allocate a dictionary that is larger than the file.
    (options.lzma_options.pb, options.lzma_options.dict_size, options.lzma_options.nice_len) = (0, 1 << 21, 273);
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    ensure!(text.contains(old), "the staged site no longer has `{old}`");
    Ok(text.replace(old, new))
}

pub(crate) fn pack(shell: &Shell) -> Result<()> {
    cmd!(shell, "npm run --silent split").run()?;
    let worker = shell.read_file("target/assets/offline.js")?;
    shell.change_dir(shell.var("TRUNK_STAGING_DIR")?);
    let files = || -> Result<Vec<String>> {
        Ok(shell.read_dir(".")?.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect())
    };
    let find = |start: &str, end: &str| {
        files()?.into_iter().find(|file| file.starts_with(start) && file.ends_with(end)).context("a file is not staged")
    };
    let (wasm, glue, shim, style) =
        (find("", ".wasm")?, find("phiscope", ".js")?, find("shim", ".js")?, find("style", ".css")?);
    let take = |file: &str| -> Result<Vec<u8>> {
        let packed = xz(&shell.read_binary_file(file)?)?;
        shell.remove_path(file)?;
        Ok(packed)
    };
    let (first, whole) = (take(&wasm)?, take(&format!("{wasm}.whole"))?);
    shell.write_file(format!("{wasm}.xz"), first)?;
    let script = shell.read_file(&glue)?;
    shell.write_file(
        &glue,
        replace(&script, "= __wbg_get_imports();", "= { ...__wbg_get_imports(), parts: phiscope.parts };")?,
    )?;

    let (page, mut hasher) = (shell.read_file("index.html")?, DefaultHasher::new());
    page.hash(&mut hasher);
    let cached: Vec<String> = files()?.into_iter().filter(|file| file != "index.html").collect();
    shell.write_file(
        "offline.js",
        format!("const RELEASE = \"{:x}\", FILES = {cached:?};\n{worker}", hasher.finish()),
    )?;

    // A page on disk may fetch no file and import no module, but an address of data is neither.
    let data = |kind: &str, bytes: &[u8]| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
    let (head, body) = (
        page.split("<link rel=\"stylesheet\"").next(),
        page.split("</head>").nth(1).and_then(|body| body.split("</div>").next()),
    );
    let (head, body) = head.zip(body).context("the staged page has no head or body")?;
    let single = format!(
        "{head}<style>{}</style>\n<script src=\"{}\" charset=\"utf-8\"></script>\n<script type=\"module\">{script}\nphiscope.start(__wbg_init, \"{}\");</script>\n</head>{body}</div></body></html>\n<!--\n{}\n-->\n",
        shell.read_file(style)?,
        data("text/javascript", &shell.read_binary_file(shim)?),
        data("application/x-xz", &whole),
        shell.read_file("notices.txt")?.replace("--", "- "),
    );
    Ok(shell.write_file(SINGLE_FILE, single)?)
}
