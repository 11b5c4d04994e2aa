import Cyk.Certificate
import Cyk.Recognizer
