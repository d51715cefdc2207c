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
    do {
      var reply = try render(for: prompt)
      // The replay sends what was checked, since another run might make another reply.
      reply.dependsOnRequest = false
      return .ready(reply)
    } catch let fault as Finding where fault.code == .scriptFailed {
      throw Self.skipping(
        "\(fault.message); that was on this contract's own request and an empty cache, so its reply wasn't checked",
        at: fault.location)
    }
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
    let cache = prompt.cache ?? SharedCache()
    prompt.cache = cache
    let run = try run(script, for: prompt, cache: cache, on: engine)
    for line in run.logs { ScriptConsole.write.withLock { $0 }("Javascript: " + line) }
    let text = try run.outcome.mapError { Finding(.scriptFailed, "the script failed: \($0.message)", at: $0.location) }
      .get()
    let source = Source(bytes: Array(text.utf8), blaming: run.place)
    let parser = ReplyParser(source: source, followsVoodoo: prompt.setting.configuration.followsVoodoo)
    let reply = try parser.reply(JSONParser.parse(source).root)
    for path in reply.bodies.compactMap({ $0.path(for: prompt.contract, in: prompt.setting.configuration) })
    where !prompt.isInProject(path) {
      throw Finding(.unreadableFile, "\(path) is outside the project, so a script may not send it", at: run.place)
    }
    var rendered = try ReplyRenderer.render(reply, writtenIn: source, for: prompt)
    rendered.origin = run.place
    rendered.dependsOnRequest = true
    return rendered
  }

  /// Scripts run side by side, so that one that loops holds up no other. One that read what another has since changed
  /// runs again, so no update is lost.
  private func run(_ script: Source, for prompt: Prompt, cache: SharedCache, on engine: JavaScriptCore) throws
    -> ScriptRun
  {
    let request = ScriptRequest(for: prompt)
    func attempt() throws -> ScriptRun? {
      let entries = cache.entries
      let run = ScriptRun(script, request: request, entries: entries, on: engine)
      let size = entries.merging(run.writes.compactMapValues { $0 }) { $1 }.reduce(0) {
        $0 + $1.key.utf8.count + $1.value.json.utf8.count
      }
      guard size <= Limits.fileBytes else { throw Limits.tooLarge("the cache", at: run.place) }
      return run.writes.isEmpty || cache.commit(run.writes, ifUnchanged: run.reads, since: entries) ? run : nil
    }
    if let run = try attempt() { return run }
    cache.retrying.lock()
    defer { cache.retrying.unlock() }
    for _ in 0..<1_000 { if let run = try attempt() { return run } }
    throw Finding(
      .scriptFailed, "the script failed: others kept changing what it read from the cache", at: script.start)
  }
}
