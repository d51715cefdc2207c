import ContractBase
import ContractCore
import ContractFiles
import ContractLoading

/// Contracts that came in a request. They fit the schema, and can make the server read no file and run no script.
struct PostedContracts {
  let contracts: [Contract]
  let warnings: [Finding]

  init(_ body: [UInt8], in environment: Environment) throws {
    let json = try? JSONParser.parse(TextFile.decode(body, path: ""))
    let text = try TextFile.decode(body, path: json == nil ? "posted.yaml" : "posted.json")
    let file = ContractFile(text, catalog: environment.catalog, settings: environment.settings, origin: .posted)
    guard file.allFaults.isEmpty else { throw FatalFindings(file.allFaults) }
    guard !file.contracts.isEmpty else {
      throw Finding(.invalidContract, "the request's body holds no contract", at: text.start)
    }
    for body in file.contracts.flatMap({ $0.reply?.bodies ?? [] }) {
      switch body.content {
      case .file(_, let span), .template(_, _, let span):
        throw Finding(
          .invalidContract, "a posted contract can't have a file or a template; write its body out", at: text[span])
      default: break
      }
    }
    let findings = file.contracts.findings(in: environment)
    guard !findings.hasErrors else { throw FatalFindings(Array(findings)) }
    contracts = file.contracts
    warnings = Array(findings)
  }
}
