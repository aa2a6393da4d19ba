//! The certificates that we trust, and the one that we show.

use crate::options::MasterOptions;
use anyhow::{Context, anyhow, ensure};
use openssl::pkey::PKey;
use openssl::x509::X509;
use reqwest::{Certificate, ClientBuilder, Identity};
use std::path::Path;

pub fn configure(builder: ClientBuilder, options: &MasterOptions, uses_https: bool) -> anyhow::Result<ClientBuilder> {
    let builder = match &options.ca_file {
        Some(path) => {
            let trusted = certificates("--ca-file", path)?;
            let trusted = trusted.iter().map(|one| Ok(Certificate::from_der(&one.to_der()?)?));
            builder.tls_certs_only(trusted.collect::<anyhow::Result<Vec<_>>>()?)
        }
        // The system's store is trusted too, but a machine may have none.
        None if uses_https => {
            let public = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter();
            builder.tls_certs_merge(public.flat_map(|der| Certificate::from_der(der)))
        }
        None => builder,
    };
    Ok(match (&options.client_cert, &options.client_key) {
        (Some(certificate), Some(key)) => builder.identity(identity(certificate, key)?),
        _ => builder,
    })
}

fn certificates(flag: &str, path: &Path) -> anyhow::Result<Vec<X509>> {
    let pem = std::fs::read(path).with_context(|| format!("cannot read {flag} {}", path.display()))?;
    let found = X509::stack_from_pem(&pem).unwrap_or_default();
    ensure!(!found.is_empty(), "{flag} {} holds no PEM certificate", path.display());
    Ok(found)
}

fn identity(certificate_path: &Path, key_path: &Path) -> anyhow::Result<Identity> {
    let chain = certificates("--client-cert", certificate_path)?;
    let pem = std::fs::read(key_path).with_context(|| format!("cannot read --client-key {}", key_path.display()))?;
    // With no passphrase at all, OpenSSL would ask for one on the terminal.
    let key = PKey::private_key_from_pem_passphrase(&pem, b"").map_err(|_| {
        anyhow!(
            "--client-key {} holds no PEM private key, or one with a passphrase. Take a passphrase off with: openssl \
             pkey -in KEY -out PLAIN-KEY",
            key_path.display()
        )
    })?;
    ensure!(
        chain[0].public_key()?.public_eq(&key),
        "--client-key {} is not the key of --client-cert {}",
        key_path.display(),
        certificate_path.display()
    );
    let chain_pem = chain.iter().map(|one| one.to_pem()).collect::<Result<Vec<_>, _>>()?.concat();
    Ok(Identity::from_pkcs8_pem(&chain_pem, &key.private_key_to_pem_pkcs8()?)?)
}
