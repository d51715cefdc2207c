import ContractServer
import Foundation

/// A stub's server, for an app that no `URLProtocol` can reach, or for a WebSocket.
///
/// It listens until it is stopped, or until both it and its stub are gone.
public struct StubServer: Sendable {
  /// Such as `http://127.0.0.1:49152`. GraphQL is answered at any path.
  public let url: URL
  fileprivate let server: Server
  fileprivate let stub: ContractStub

  /// Closes every connection, and frees the port. The stub keeps its requests and findings.
  public func stop() { server.stop() }
}

extension ContractStub {
  /// Answers from this stub over HTTP and WebSocket too, as `contracts serve` does, admin routes included.
  ///
  /// - Parameters:
  ///   - port: By default any that is free, so that tests can run in parallel.
  ///   - host: The IP address to bind. `0.0.0.0` lets a device on the network in.
  ///   - files: Folders whose files answer a GET that no stub does.
  ///   - cors: Origins besides loopback whose web pages may use the stubs.
  /// - Returns: The server, which is listening.
  /// - Throws: ``ContractFailure``, if it can't listen there.
  public func listen(port: Int = 0, host: String = "127.0.0.1", files: [URL] = [], cors: [String] = []) throws
    -> StubServer
  {
    var options = ServerOptions()
    options.ports = port...port
    options.host = host
    options.fileFolders = files.map(\.path)
    options.origins = cors
    let server = try change { try Server(core, options: options) }
    servers.withLock { $0.append(server) }
    guard let url = URL(string: server.url) else { throw URLError(.badURL) }
    return StubServer(url: url, server: server, stub: self)
  }
}
