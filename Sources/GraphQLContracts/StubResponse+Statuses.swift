/// The common statuses. Each can be written bare, as `.notFound`, or with headers and a body.
extension StubResponse {
  /// 200 OK, with no body.
  public static var ok: StubResponse { raw(200) }

  /// 200 OK.
  public static func ok(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(200, headers: headers, body: body)
  }

  /// 201 Created, with no body.
  public static var created: StubResponse { raw(201) }

  /// 201 Created.
  public static func created(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(201, headers: headers, body: body)
  }

  /// 202 Accepted, with no body.
  public static var accepted: StubResponse { raw(202) }

  /// 202 Accepted.
  public static func accepted(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(202, headers: headers, body: body)
  }

  /// 204 No Content.
  public static var noContent: StubResponse { raw(204) }

  /// 301 Moved Permanently, to `location`. The redirect is delivered, not followed.
  public static func movedPermanently(_ location: String) -> StubResponse { raw(301, headers: ["Location": location]) }

  /// 307 Temporary Redirect, to `location`. The redirect is delivered, not followed.
  public static func temporaryRedirect(_ location: String) -> StubResponse { raw(307, headers: ["Location": location]) }

  /// 308 Permanent Redirect, to `location`. The redirect is delivered, not followed.
  public static func permanentRedirect(_ location: String) -> StubResponse { raw(308, headers: ["Location": location]) }

  /// 400 Bad Request, with no body.
  public static var badRequest: StubResponse { raw(400) }

  /// 400 Bad Request.
  public static func badRequest(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(400, headers: headers, body: body)
  }

  /// 401 Unauthorized, with no body.
  public static var unauthorized: StubResponse { raw(401) }

  /// 401 Unauthorized.
  public static func unauthorized(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(401, headers: headers, body: body)
  }

  /// 403 Forbidden, with no body.
  public static var forbidden: StubResponse { raw(403) }

  /// 403 Forbidden.
  public static func forbidden(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(403, headers: headers, body: body)
  }

  /// 404 Not Found, with no body.
  public static var notFound: StubResponse { raw(404) }

  /// 404 Not Found.
  public static func notFound(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(404, headers: headers, body: body)
  }

  /// 406 Not Acceptable, with no body.
  public static var notAcceptable: StubResponse { raw(406) }

  /// 406 Not Acceptable.
  public static func notAcceptable(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(406, headers: headers, body: body)
  }

  /// 429 Too Many Requests, with no body.
  public static var tooManyRequests: StubResponse { raw(429) }

  /// 429 Too Many Requests.
  public static func tooManyRequests(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(429, headers: headers, body: body)
  }

  /// 500 Internal Server Error, with no body.
  public static var internalServerError: StubResponse { raw(500) }

  /// 500 Internal Server Error.
  public static func internalServerError(headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    raw(500, headers: headers, body: body)
  }
}
