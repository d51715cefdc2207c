import ContractCore

/// What a server takes from its clients. `docs/reference/limits.md` states these.
struct ServerLimits: Sendable {
  /// The request line and the headers together.
  var headBytes = 64 << 10
  var headers = 200
  /// A request's body, or a WebSocket's message with all its frames.
  var bodyBytes = WireRequest.bodyLimit
  var connections = 2_048
  /// Those that are open on one WebSocket.
  var operations = 2_048
  /// How long a client may be silent within a request or a frame, or before `connection_init`.
  var stall = 10.0
  /// How long one request may take to arrive.
  var arrival = 60.0
  /// How long a client may read nothing of a reply.
  var backlog = 30.0
  /// How long a connection is kept with no request.
  var idle = 300.0
  var sessions = 1_000
  /// How long a session is kept with no request, and no open connection that streams.
  var sessionIdle = 600.0
  /// How long posted events wait for a subscription.
  var subscriber = 5.0
  /// How long a stream is silent before a heartbeat.
  var heartbeat = 5.0
}
