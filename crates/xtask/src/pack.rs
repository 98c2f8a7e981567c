//! Packs the WebAssembly with xz. That takes a fifth less than gzip, and many static servers compress none of it.

use std::io::Write;

use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use xshell::Shell;

/// Trunk calls this when it has staged the site.
pub(crate) fn pack(shell: &Shell) -> Result<()> {
    let staged = shell.read_dir(shell.var("TRUNK_STAGING_DIR")?)?;
    for path in staged.iter().filter(|path| path.extension().is_some_and(|extension| extension == "wasm")) {
        let mut options = XzOptions::with_preset(6);
        options.set_check_sum_type(CheckType::Crc32);
        // WebAssembly is not aligned, and the page need not allocate a dictionary that is larger than the file.
        (options.lzma_options.pb, options.lzma_options.dict_size, options.lzma_options.nice_len) = (0, 1 << 21, 273);
        let mut writer = XzWriter::new(Vec::new(), options)?;
        writer.write_all(&shell.read_binary_file(path)?)?;
        shell.write_file(path.with_extension("wasm.xz"), writer.finish()?)?;
        shell.remove_path(path)?;
    }
    Ok(())
}
