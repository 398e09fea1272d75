// Selection nodes and patterns.

def add;
def sub;
def and;
def shl;
def trunc;
def rotl;
def rotr;
