package dev.trowel.core.internal.shared.manifest;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.ScannerException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.Scanner;
import org.snakeyaml.engine.v2.scanner.ScannerImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.tokens.Token;

/**
 * SnakeYAML's scanner, helped over the tabs between tokens, which it refuses although YAML allows
 * them. Only the scanner knows whether a tab is part of a value, so they cannot be replaced before
 * it. A tab that indents a block is still refused.
 */
final class YamlTokens implements Scanner {
  /**
   * The scanner copies all of an unfinished token at each read, so a long one needs large reads.
   */
  private static final int LARGEST_READ = 1 << 21;

  private final StreamReader reader;
  private final Scanner scanner;
  private final Deque<Mark> skippedTabs = new ArrayDeque<>();
  private @Nullable Token ahead;
  private int lineOfLastToken = -1;
  private int openBrackets;
  private boolean finished;

  private YamlTokens(LoadSettings settings, Text text) {
    reader = new StreamReader(settings, text);
    scanner = new ScannerImpl(settings, reader);
  }

  /** A parser for all that is left of the text. */
  static Parser parser(Text text) throws IOException {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(text.remaining(LARGEST_READ) + 1)
            .build();
    return new ParserImpl(settings, new YamlTokens(settings, text));
  }

  @Override
  public Token peekToken() {
    while (ahead == null) {
      try {
        checkState(scanner.hasNext(), "the input has ended");
        ahead = checked(scanner.next());
      } catch (ScannerException e) {
        if (reader.peek() != '\t' || !"while scanning for the next token".equals(e.getContext())) {
          throw e;
        }
        skippedTabs.add(reader.getMark().orElseThrow());
        while (reader.peek() == '\t' || reader.peek() == ' ') {
          reader.forward();
        }
      }
    }
    return ahead;
  }

  /** The scanner runs ahead, so what a tab stood in is known only when the tokens catch up. */
  private Token checked(Token token) {
    int start = token.getStartMark().orElseThrow().getIndex();
    while (!skippedTabs.isEmpty() && skippedTabs.element().getIndex() <= start) {
      Mark tab = skippedTabs.remove();
      if (openBrackets == 0 && tab.getLine() > lineOfLastToken) {
        throw new ScannerException("a line is indented with a tab; use spaces", Optional.of(tab));
      }
    }
    Mark end = token.getEndMark().orElseThrow();
    // A block scalar ends at the start of the line after it.
    lineOfLastToken = end.getColumn() == 0 ? end.getLine() - 1 : end.getLine();
    openBrackets +=
        switch (token.getTokenId()) {
          case FlowMappingStart, FlowSequenceStart -> 1;
          case FlowMappingEnd, FlowSequenceEnd -> -1;
          default -> 0;
        };
    return token;
  }

  @Override
  public Token next() {
    Token token = peekToken();
    ahead = null;
    finished = token.getTokenId() == Token.ID.StreamEnd;
    return token;
  }

  @Override
  public boolean hasNext() {
    return !finished;
  }

  @Override
  public boolean checkToken(Token.ID choice) {
    return hasNext() && peekToken().getTokenId() == choice;
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    return hasNext()
        && (choices.length == 0 || Arrays.asList(choices).contains(peekToken().getTokenId()));
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }
}
