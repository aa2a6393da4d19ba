//! The router, called in this process on the demo's recording.

use super::router::router;
use super::served::{Cluster, Served};
use crate::feed::{DataSource, Prepared, Saved};
use crate::options::{Access, Listening};
use crate::pages::Pages;
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::connect_info::MockConnectInfo;
use axum::http::{Request, StatusCode, header};
use axum::response::Response;
use clap::Parser;
use std::io::Write;
use std::net::SocketAddr;
use tower::ServiceExt;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    listening: Listening,
    #[command(flatten)]
    access: Access,
}

fn dashboard(flags: &[&str]) -> Router {
    let Flags { listening, access } = Flags::parse_from(["offerscope"].iter().chain(flags));
    let [replies, _] = crate::source::demo();
    let decoded = ingest::decode::decode(&replies).unwrap();
    let prepared = Prepared::new(replies.into(), decoded, None);
    let data = DataSource::Saved(Saved::file("showcase".to_owned(), prepared));
    let served = Served::One(Box::new(Cluster { data, agents: None }));
    router(served.into_dashboards(&listening, &access, Pages::blank()).unwrap())
        .layer(MockConnectInfo(SocketAddr::from(([127, 0, 0, 1], 1))))
}

/// For carol and dave, whose password is `secret`.
fn guarded() -> Router {
    let (mut file, hash) = (tempfile::NamedTempFile::new().unwrap(), bcrypt::hash("secret", 4).unwrap());
    write!(file, "carol:{hash}\ndave:{hash}\n").unwrap();
    dashboard(&["--auth", "htpasswd", "--htpasswd", file.path().to_str().unwrap()])
}

async fn send(router: &Router, line: &str, headers: &[(&str, &str)], body: impl Into<Body>) -> Response {
    let (method, path) = line.split_once(' ').unwrap();
    let mut request =
        Request::builder().method(method).uri(path).header("host", "localhost").body(body.into()).unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(header::HeaderName::try_from(*name).unwrap(), value.parse().unwrap());
    }
    router.clone().oneshot(request).await.unwrap()
}

async fn text(response: Response) -> String {
    String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap()
}

/// Returns the cookie, as `name=value`.
async fn sign_in(router: &Router, name: &str) -> String {
    let form = [("content-type", "application/x-www-form-urlencoded")];
    let response = send(router, "POST /login", &form, format!("username={name}&password=secret")).await;
    response.headers()[header::SET_COOKIE].to_str().unwrap().split(';').next().unwrap().to_owned()
}

async fn gets_in(router: &Router, cookies: &str) -> bool {
    send(router, "GET /api/cluster", &[("cookie", cookies)], "").await.status() == StatusCode::OK
}

#[tokio::test]
async fn each_route_answers_with_its_status_and_our_headers() {
    let router = dashboard(&["--base-path", "/scope"]);
    let cases = [
        ("GET /healthz", "", StatusCode::OK),
        ("GET /scope/roles", "", StatusCode::OK),
        ("GET /scope/nowhere", "", StatusCode::NOT_FOUND),
        ("GET /roles", "", StatusCode::SEE_OTHER),
        ("GET /scope/api/cluster", "", StatusCode::OK),
        ("GET /scope/api/snapshot", "", StatusCode::OK),
        ("GET /scope/api/other", "", StatusCode::NOT_FOUND),
        ("GET /scope/assets/old/app.js", "", StatusCode::NOT_FOUND),
        ("GET /scope/mesos/master/roles/", "", StatusCode::OK),
        ("GET /scope/mesos/health/", "", StatusCode::OK),
        ("GET /scope/mesos/redirect", "", StatusCode::TEMPORARY_REDIRECT),
        ("GET /scope/mesos/tasks?limit=many", "", StatusCode::BAD_REQUEST),
        ("GET /scope/mesos/master/teardown", "", StatusCode::NOT_FOUND),
        ("POST /scope/mesos/master/quota", "", StatusCode::METHOD_NOT_ALLOWED),
        ("POST /scope/mesos/api/v1/", r#"{"type":"GET_STATE"}"#, StatusCode::OK),
        ("POST /scope/mesos/api/v1", r#"{"type":"TEARDOWN"}"#, StatusCode::FORBIDDEN),
        ("POST /scope/mesos/api/v1", "{}", StatusCode::BAD_REQUEST),
    ];
    for (line, body, status) in cases {
        let response = send(&router, line, &[], body).await;
        assert_eq!(response.status(), status, "{line} {body}");
        assert!(response.headers().contains_key(header::CONTENT_SECURITY_POLICY), "{line}");
    }
}

#[tokio::test]
async fn a_stranger_is_turned_away_in_the_manner_of_each_route() {
    let router = guarded();
    let page = send(&router, "GET /roles?q=a", &[], "").await;
    assert_eq!(page.headers()[header::LOCATION], "/login?next=%2Froles%3Fq%3Da");
    for (line, is_challenged) in [("GET /api/cluster", false), ("GET /metrics", true), ("GET /mesos/roles", true)] {
        let response = send(&router, line, &[], "").await;
        assert_eq!(response.status(), StatusCode::UNAUTHORIZED);
        assert_eq!(response.headers().contains_key(header::WWW_AUTHENTICATE), is_challenged, "{line}");
    }
    let foreign = send(&dashboard(&[]), "GET /", &[("host", "evil.example")], "").await;
    assert_eq!(foreign.status(), StatusCode::FORBIDDEN);
}

#[tokio::test]
async fn a_plain_reply_is_unpacked_in_pieces() {
    use futures_util::StreamExt;
    let response = send(&dashboard(&[]), "POST /mesos/api/v1", &[], r#"{"type":"GET_STATE"}"#).await;
    let pieces: Vec<Bytes> = response.into_body().into_data_stream().map(Result::unwrap).collect().await;
    assert!(pieces.len() > 1 && pieces.iter().all(|piece| piece.len() <= 64 << 10));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&pieces.concat()).unwrap()["type"], "GET_STATE");
}

#[tokio::test(start_paused = true)]
async fn a_body_must_be_small_and_come_in_time() {
    let (router, endless) = (guarded(), futures_util::stream::pending::<std::io::Result<Bytes>>());
    assert_eq!(
        send(&router, "POST /login", &[], Body::from_stream(endless)).await.status(),
        StatusCode::REQUEST_TIMEOUT
    );
    assert_eq!(send(&router, "POST /login", &[], "x".repeat(20_000)).await.status(), StatusCode::PAYLOAD_TOO_LARGE);
}

#[tokio::test]
async fn one_name_cannot_push_out_the_sessions_of_another() {
    let router = guarded();
    let (dave, mut carol) = (sign_in(&router, "dave").await, Vec::new());
    for _ in 0..21 {
        carol.push(sign_in(&router, "carol").await);
    }
    assert!(!gets_in(&router, &carol[0]).await);
    assert!(gets_in(&router, &carol[1]).await && gets_in(&router, &carol[20]).await && gets_in(&router, &dave).await);
}

#[tokio::test]
async fn two_dashboards_on_one_host_have_a_cookie_each() {
    let (first, second) = (guarded(), guarded());
    let cookies = [sign_in(&first, "carol").await, sign_in(&second, "dave").await];
    assert_ne!(cookies[0].split('=').next(), cookies[1].split('=').next());
    assert!(gets_in(&first, &cookies.join("; ")).await && gets_in(&second, &cookies.join("; ")).await);
}

#[tokio::test]
async fn the_login_page_keeps_its_parameter_as_text() {
    let page = text(send(&guarded(), "GET /login?next=/roles?q=%22%3E%3Cscript%3E", &[], "").await).await;
    assert!(page.contains("/roles?q=") && !page.contains("<script>"), "{page}");
}

#[tokio::test]
async fn metrics_keep_the_form_that_scripts_search_for() {
    let metrics = text(send(&dashboard(&[]), "GET /metrics", &[], "").await).await;
    let expected = [
        "offerscope_up 1",
        "offerscope_agents 19",
        "# TYPE offerscope_reads_total counter",
        r#"offerscope_findings{kind="no_offers",severity="error"} 3"#,
    ];
    for line in expected {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in:\n{metrics}");
    }
}
