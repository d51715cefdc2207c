import ContractBase
import ContractThreads
import Foundation

/// The engine's adapter for sockets. Each connection has a thread, so nothing that one does holds up another.
package final class Server: Sendable {
  private struct State {
    var isStopped = false
    var sockets: [ObjectIdentifier: Socket] = [:]
  }

  /// With no slash at its end.
  package let url: String
  package var journal: Journal { dispatcher.journal }
  private let dispatcher: RequestDispatcher
  private let bell: Bell
  private let state = Locked(State())
  private let threads = DispatchGroup()
  private let listening = DispatchGroup()

  /// It listens until it is stopped.
  package init(_ stubs: any ServedStubs, options: ServerOptions) throws {
    let files = try StaticFiles(folders: options.fileFolders)
    let listener = try Listener(host: options.host, ports: options.ports)
    guard let bell = Bell() else { throw Finding(.cannotListen, "this process has too many open files", at: nil) }
    let address = IPAddress(listener.address)
    let host = address?.isUnspecified == true ? "127.0.0.1" : listener.address
    url = "http://\(host.contains(":") ? "[\(host)]" : host):\(listener.port)"
    self.bell = bell
    dispatcher = RequestDispatcher(stubs, options: options, files: files, isOnLoopback: address?.isLoopback == true)
    // The thread has the only reference, so that the port is free once it has ended.
    let owned = Locked<Listener?>(listener)
    listening.enter()
    Background { [self] in
      while !state.withLock({ $0.isStopped }) {
        if let socket = owned.withLock({ $0 })?.nextSocket(orUntil: bell, backlog: options.limits.backlog) {
          serve(socket)
        }
      }
      owned.withLock { $0 = nil }
      listening.leave()
    }
  }

  private func serve(_ socket: Socket) {
    let hasRoom = state.withLock { state in
      guard state.sockets.count < dispatcher.options.limits.connections else { return false }
      state.sockets[ObjectIdentifier(socket)] = socket
      return true
    }
    guard hasRoom else { return HTTPConnection.refuse(socket, for: .noRoom, at: dispatcher) }
    threads.enter()
    Background { [self] in
      var connection = HTTPConnection(socket, to: dispatcher)
      connection.run()
      socket.interrupt()
      state.withLock { $0.sockets[ObjectIdentifier(socket)] = nil }
      threads.leave()
      if connection.asksForShutdown {
        stop()
        dispatcher.options.onShutdown?()
      }
    }
  }

  /// Frees the port, and closes every connection. What a client has got by then has been checked.
  package func stop() {
    state.withLock { $0.isStopped = true }
    bell.ring()
    listening.wait()
    for socket in state.withLock({ Array($0.sockets.values) }) { socket.interrupt() }
    _ = threads.wait(timeout: .now() + 2)
    // Each session refers to the table of all.
    dispatcher.sessions.names.forEach(dispatcher.sessions.end)
  }
}
