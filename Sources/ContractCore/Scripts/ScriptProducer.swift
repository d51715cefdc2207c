import ContractFiles
import GraphQLSyntax

/// A reply that a script's `response(request, cache)` makes from each request.
struct ScriptProducer: ReplyProducer {
  /// A file that is missing is an error only when the script is needed.
  let script: Result<Source, Finding>

  var declaration: Reply? { nil }

  func reply(to prompt: Prompt) throws -> Production? {
    guard prompt.call == nil else {
      return .pending {
        // It may compute for seconds, which a task mustn't.
        try await withCheckedThrowingContinuation { continuation in
          Background { continuation.resume(with: Result { try render(for: prompt) }) }
        }
      }
    }
    guard prompt.rehearsal == .full else { return nil }
    var reply = try render(for: prompt)
    // The replay sends what was checked, since another run might make another reply.
    reply.dependsOnRequest = false
    return .ready(reply)
  }

  /// A rehearsal is only one request of many, so a script that fails in it may yet answer others.
  private static func failure(_ thrown: Finding, of run: ScriptRun, for prompt: Prompt) -> Finding {
    let fault = Finding(.scriptFailed, "the script failed: \(thrown.message)", at: thrown.location)
    guard prompt.call == nil, run.hasStarted || !prompt.setting.configuration.followsVoodoo else { return fault }
    let reach =
      run.hasStarted ? "that was on this contract's own request and an empty cache" : "it can answer no request"
    return skipping("\(fault.message); \(reach), so its reply wasn't checked", at: fault.location)
  }

  /// Baselines know such a finding by the name of the language.
  private static func skipping(_ message: String, at location: Location?) -> Finding {
    Finding(.unsupportedFeature, message, at: location).naming("JavaScript")
  }

  private func render(for prompt: Prompt) throws -> RenderedReply {
    let script = try script.mapError { Self.skipping("this script can't be run: \($0.message)", at: $0.location) }.get()
    guard let engine = JavaScriptCore.loaded else {
      let message =
        "this reply needs JavaScriptCore, which isn't installed; on Debian or Ubuntu, install libjavascriptcoregtk-4.1-0"
      throw Self.skipping(message, at: prompt.contract.location)
    }
    var prompt = prompt
    let cache = prompt.cacheForScript()
    let (reply, source) = try run(script, for: prompt, cache: cache, on: engine)
    var rendered = try ReplyRenderer.render(reply, writtenIn: source, for: prompt)
    rendered.origin = source.start.resolved
    rendered.dependsOnRequest = true
    return rendered
  }

  /// Scripts run side by side, so that one that loops holds up no other. One that read what another has since changed
  /// runs again, so no update is lost.
  private func run(_ script: Source, for prompt: Prompt, cache: SharedCache, on engine: JavaScriptCore) throws -> (
    Reply, Source
  ) {
    let request = ScriptRequest(for: prompt)
    func attempt() throws -> (Reply, Source)? {
      let entries = cache.entries
      let run = ScriptRun(script, request: request, entries: entries, on: engine)
      let outcome = Result { try Self.reply(of: run, for: prompt) }
      if case .success = outcome, !run.writes.isEmpty {
        let size = entries.merging(run.writes.compactMapValues { $0 }) { $1 }.reduce(0) {
          $0 + $1.key.utf8.count + $1.value.json.utf8.count
        }
        guard size <= Limits.fileBytes else { throw Limits.tooLarge("the cache", at: run.place) }
        guard cache.commit(run.writes, ifUnchanged: run.reads, since: entries) else { return nil }
      }
      for line in run.logs { ScriptConsole.write.withLock { $0 }("Javascript: " + line) }
      return try outcome.get()
    }
    if let made = try attempt() { return made }
    cache.retrying.lock()
    defer { cache.retrying.unlock() }
    for _ in 0..<1_000 { if let made = try attempt() { return made } }
    throw Finding(
      .scriptFailed, "the script failed: others kept changing what it read from the cache", at: script.start)
  }

  /// What it returned, with the text that its spans refer to.
  private static func reply(of run: ScriptRun, for prompt: Prompt) throws -> (Reply, Source) {
    let text = try run.outcome.mapError { failure($0, of: run, for: prompt) }.get()
    let source = Source(bytes: Array(text.utf8), blaming: run.place)
    let configuration = prompt.setting.configuration
    let returned = try JSONParser.parse(source).root
    // The dialect passes over unknown keys, so any object would be an empty 200.
    guard returned["status"] != nil || !configuration.followsVoodoo else {
      throw Finding(.scriptFailed, "the script's reply has no status; return Response.ok(body)", at: run.place)
    }
    let reply = try ReplyParser(source: source, followsVoodoo: configuration.followsVoodoo).reply(returned)
    for path in reply.bodies.compactMap({ $0.path(for: prompt.contract, in: configuration) })
    where !prompt.isInProject(path) {
      throw Finding(.unreadableFile, "\(path) is outside the project, so a script may not send it", at: run.place)
    }
    return (reply, source)
  }
}
