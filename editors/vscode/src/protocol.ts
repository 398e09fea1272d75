// The server's extensions to the Language Server Protocol.

import {
  type Location,
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
} from "vscode-languageclient/node";

interface DocumentParams {
  textDocument: TextDocumentIdentifier;
}

interface ExplainParams extends DocumentParams {
  position?: Position;
  name?: string;
  interactive: true;
}

export interface Roots {
  root: string | null;
  candidates: string[];
}

export interface Page {
  title: string;
  text: string;
  links?: Link[];
}

export interface Link {
  range: Range;
  target: Location;
}

export const root = new RequestType<DocumentParams, Roots, void>("tablegen/root");

export const selectRoot = new RequestType<DocumentParams & { root: string | null }, null, void>("tablegen/selectRoot");

export const expand = new RequestType<DocumentParams & { position: Position }, Page | null, void>("tablegen/expand");

export const explain = new RequestType<ExplainParams, Page | null, void>("tablegen/explain");

export const diff = new RequestType<DocumentParams, Page, void>("tablegen/diff");
